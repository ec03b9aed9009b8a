"""Hand histories. See docs/hand-histories.md.

`sources` finds the files and `formats` tells what they are. A reader for each format cuts its own
files into hands (`phh`, `sites` and `pokernow_logs`) and makes a `record.Record` of each.
`replaying` plays a record on the engine, and `batches` streams the outcomes to the analyses.
"""
