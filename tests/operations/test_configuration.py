import pytest

from agentsite.settings import parsers


def test_the_deployment_check_is_clean_with_an_https_address(own_site):
    own_site.settings["AGENTSITE_URL"] = "https://example.com/chat/"
    done = own_site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_windows_dotenv_names_the_model_server_and_its_time_out(own_site, model_server):
    del own_site.settings["OPENAI_BASE_URL"]
    lines = f"export OPENAI_BASE_URL=\"{model_server.url}/\"\r\nAGENTSITE_SILENCE_SECONDS='2'\r\n"
    (own_site.folder / ".env").write_bytes(lines.encode("utf-8-sig"))
    ann = own_site.start().create_user()
    thread = ann.new_thread()
    model_server.expect("then fall silent").send("Half")
    ann.prompt(thread, "then fall silent")
    answer = ann.wait_idle(thread)[-1]
    assert (answer["text"], answer["status"]) == ("Half", "failed")


@pytest.mark.parametrize("text", ["0", "-1", "inf", "10s"])
def test_a_time_out_is_above_zero(text):
    with pytest.raises(ValueError, match="above 0"):
        parsers.time_out(text)
