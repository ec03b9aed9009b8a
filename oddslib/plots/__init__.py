"""Results as pictures. A plot is chosen and drawn from what its result's shape declares."""

from oddslib.plots.drawing import figure_for, plot
from oddslib.plots.files import check_plot_path, save_figure
from oddslib.plots.kinds import kinds_for

__all__ = ["check_plot_path", "figure_for", "kinds_for", "plot", "save_figure"]
