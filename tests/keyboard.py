"""Using a page as someone does who has no mouse."""


def tab_to(page, target, key="Tab"):
    """Press Tab until the locator has the focus."""
    target.wait_for()
    for _ in range(120):
        # Counting is one question to the browser, where evaluating is three.
        if target.and_(page.locator(":focus")).count():
            return
        page.keyboard.press(key)
    raise AssertionError(f"Tab never reaches {target}")


def press(page, target):
    tab_to(page, target)
    page.keyboard.press("Enter")
