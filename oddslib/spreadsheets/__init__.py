"""Tables as people save them, for every reader of CSV and .xlsx files."""
