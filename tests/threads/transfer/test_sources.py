from tests.threads.transfer.samples import NOON, branch, bring, chatgpt, claude, kinds, texts, thread_of


def test_chatgpt_steps_become_one_answer_without_hidden_nodes_or_citation_marks(ann):
    marked = 'Ask \ue200entity\ue202["people","Newton",0]\ue201.\ue200cite\ue202turn0search1\ue201\ue206'
    chat = chatgpt(
        ("s", None, "system", "Be brief"),
        ("c", "s", "user", {"content_type": "user_editable_context", "text": "I sail"}),
        ("q", "c", "user", "Why tides?"),
        ("t", "q", "assistant", {"content_type": "thoughts", "thoughts": [{"content": "Moon"}]}),
        ("k", "t", "assistant", {"content_type": "code", "text": "tides"}, {"recipient": "web.run"}),
        ("r", "k", "tool", "Gravity"),
        ("a", "r", "assistant", marked),
    )
    bring(ann, [chat])
    prompt, answer = branch(ann, "Tides")
    assert (prompt.text, prompt.author, prompt.created_at.timestamp()) == ("Why tides?", ann.user, NOON + 2.5)
    assert (answer.text, kinds(answer)) == ("Ask Newton.", ["reasoning", "tool_call", "tool_result", "text"])
    assert (answer.parts[1]["name"], answer.parts[1]["id"]) == ("web_run", answer.parts[2]["id"])
    assert [t["title"] for t in ann.send("GET", "threads/?search=newton").json()["results"]] == ["Tides"]


def test_the_named_leaf_is_active_or_else_the_newest_and_the_others_are_versions(ann):
    nodes = [("q", None, "user", "Q"), ("a", "q", "assistant", "old"), ("b", "q", "assistant", "new")]
    bring(ann, [chatgpt(*nodes, leaf="a"), chatgpt(*nodes, title="Lost", leaf="gone")])
    assert [(m.text, m.version, m.versions) for m in branch(ann, "Tides")] == [("Q", 1, 1), ("old", 1, 2)]
    assert texts(ann, "Lost") == ["Q", "new"]
    thread = thread_of(ann, "Tides")
    ann.send("POST", f"threads/{thread.id}/branch/", {"message": str(thread.messages.get(version=2).id)})
    assert texts(ann, "Tides") == ["Q", "new"]


def test_claude_blocks_are_kept_and_a_call_without_a_result_gets_one(ann):
    chat = claude("Recipe?", "")
    chat["chat_messages"][1]["content"] = [
        {"type": "thinking", "thinking": "Rye"},
        {"type": "tool_use", "name": "artifacts", "input": {"grams": 1.5}},
        {"type": "text", "text": "Here"},
    ]
    assert bring(ann, [chat, claude("", "", title="Blank")]).empty == 1
    answer = branch(ann, "Bread")[1]
    assert kinds(answer) == ["reasoning", "tool_call", "text", "tool_result"]
    assert answer.parts[1]["arguments"] == '{"grams": 1.5}'


def test_a_block_of_an_unknown_kind_keeps_its_text(ann):
    blocks = [{"type": "text", "text": "Rye. "}, {"type": "novel", "text": "And salt."}]
    chat = claude("Recipe?", "")
    chat["chat_messages"][1]["content"] = blocks
    bring(ann, [chat, {"conversationId": "c", "title": "Loaf", "messages": [{"content": blocks}]}])
    assert texts(ann, "Bread")[1:] == texts(ann, "Loaf") == ["Rye. And salt."]


def test_a_message_is_kept_however_its_role_is_spelled(ann):
    chat = claude("Q", "A")
    chat["chat_messages"][0]["sender"], chat["chat_messages"][1]["sender"] = "Human ", "model"
    messages = {
        "s": {"role": "System", "content": "Be brief"},
        "q": {"role": "USER", "content": "Q", "parentId": "s"},
        "a": {"role": "model", "content": "A", "parentId": "q"},
    }
    bring(ann, [chat, {"title": "Loaf", "history": {"messages": messages}}])
    for title in ("Bread", "Loaf"):
        assert [(each.role, each.text) for each in branch(ann, title)] == [("user", "Q"), ("assistant", "A")]


def test_open_webui_parents_outrank_children_and_times_are_seconds_or_milliseconds(ann):
    thought = '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm\n</details>\nOne'
    output = [{"type": "message", "content": [{"type": "output_text", "text": "Two"}]}]
    messages = {
        "b": {"role": "assistant", "parentId": "r", "output": output},
        "q": {"role": "user", "content": "Q", "childrenIds": ["b"], "timestamp": NOON},
        "a": {"role": "assistant", "parentId": "q", "content": thought, "timestamp": NOON * 1000 + 1000},
        "r": {"role": "user", "parentId": "a", "content": "More"},
    }
    bring(ann, [{"id": "1", "chat": {"title": "Web", "history": {"messages": messages, "currentId": "b"}}}])
    assert texts(ann, "Web") == ["Q", "One", "More", "Two"]
    assert branch(ann, "Web")[1].parts[0] == {"type": "reasoning", "text": "Hm"}
    assert [m.created_at.timestamp() - NOON for m in branch(ann, "Web")] == [0, 1, 1, 1]


def test_librechat_is_read_flat_or_nested(ann):
    prompt = {"messageId": "q", "isCreatedByUser": True, "text": "Q"}
    blocks = [{"type": "think", "think": "Hm"}, {"type": "text", "text": "A"}]
    answer = {"messageId": "a", "parentMessageId": "q", "content": blocks}
    bring(ann, {"conversationId": "1", "title": "Flat", "messages": [answer, prompt]})
    bring(ann, {"conversationId": "2", "title": "Deep", "messagesTree": [prompt | {"children": [answer]}]})
    assert texts(ann, "Flat") == texts(ann, "Deep") == ["Q", "A"]
    assert kinds(branch(ann, "Deep")[1]) == ["reasoning", "text"]
