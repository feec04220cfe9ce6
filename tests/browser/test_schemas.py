from playwright.sync_api import expect

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def test_both_attempts_stay_on_the_page_and_the_output_is_a_block_of_code(tabs, ann, model_server):
    thread = ann.new_thread(title="Counts")
    tab = tabs.open(ann, thread)
    model_server.expect("Count the legs").send('{"n": "four"}').finish()
    model_server.expect("'four' is not").send('{"n": 4, "of": "*a* <b>cat</b>"}').finish()
    reply = ann.post(f"threads/{thread}/messages/?wait=60", text="Count the legs", schema=SCHEMA)
    assert reply["output"] == reply["answer"]["output"] == {"n": 4, "of": "*a* <b>cat</b>"}
    expect(tab.scroller).to_contain_text('{"n": "four"}')
    expect(tab.page.get_by_role("note")).to_contain_text("asked again. At $.n")
    expect(tab.scroller.locator("pre")).to_have_text('{ "n": 4, "of": "*a* <b>cat</b>" }')
