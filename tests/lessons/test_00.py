def test_the_figures_in_the_prose(lesson):
    start = lesson("00")
    [panel] = start.panels
    model = panel.result
    panel.buttons["Always well"].click()
    assert (model.fn, panel.result.tp) == (0, 0)
    start.claims(
        f"right about {model.tp + model.tn} of the {model.total}, an accuracy of {model.accuracy}",
        f"Higher: {panel.result.accuracy:.3f}",
        given="2022 2024",
    )
