"""Hand histories. See docs/hand-histories.md.

`sources` finds the files and tells their format. A reader for each format (`phh`, and `pokerstars`
and `ggpoker` over `site_text`) turns text into a `record.Record`. `replaying` plays a record on the
engine, and `batches` streams the outcomes to `replay` and `review`.
"""
