from oddslib._ext.engine.strategy cimport View


# A copy of a view for Python, which stays valid when the hand moves on.
cdef object snapshot(const View* view, bint acting)
