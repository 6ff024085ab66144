"""What every panel shares.

panel.py       `Panel`: controls, and a function from their values to a scene
scene.py       `Scene`, and the frame in which it travels to a page
controls.py    sliders, switches and boxes, as plain objects
widgets.py     the same controls as ipywidgets
recipes.py     a panel as JSON, so that a browser can rebuild it
handles.py     attributes that make a part of a view draggable or clickable
templating.py  the Jinja environment; parts.html and views.css hold what views are made of
portable.py    `View`: a view in the form that a notebook saves
chart.py       `Chart`, a matplotlib figure; overlay.py draws its moving parts as SVG
limits.py, columns.py   checks on the data that a panel is given
stage/         the JavaScript that shows a panel, and its connection to the kernel
"""
