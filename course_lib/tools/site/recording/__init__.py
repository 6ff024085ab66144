"""Records a panel's frames, so that a page can show them at once, with no Python.

kernels    runs the notebooks side by side, each in its own kernel
recorder   the part that runs inside a kernel, and notes each panel that is shown
walk       chooses a panel's positions, and visits them
packing    writes frames, and any other data, as files that a page on disk can load
"""
