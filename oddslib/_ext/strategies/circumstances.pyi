# It is used only by other native modules.
