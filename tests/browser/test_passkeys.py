from playwright.sync_api import expect

from tests.browser.axe import violations

DEVICE = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def test_a_passkey_from_compulsory_set_up_to_removal(tabs, own_site):
    own_site.settings |= {"AGENTSITE_REQUIRE_TWO_FACTOR": "on"}
    user = own_site.start().create_user()
    # Browsers give no passkey to an IP address.
    url = f"http://localhost:{user.port}"
    page = tabs.stranger(url)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    devtools.send("WebAuthn.addVirtualAuthenticator", {"options": DEVICE})

    def follow(role, name, then):
        page.get_by_role(role, name=name, exact=True).click()
        expect(page.get_by_text(then).first).to_be_visible()
        page.wait_for_load_state()

    def start_afresh():
        page.context.clear_cookies()
        page.goto(f"{url}/accounts/2fa/")

    def give_password(then):
        page.get_by_label("Username").fill(user.username)
        page.locator("[name=password]").fill(user.password)
        follow("button", "Sign in", then)

    page.goto(url)
    give_password("This site requires two-factor sign-in")
    follow("link", "Add a passkey", "Confirm Access")
    page.locator("[name=password]").fill(user.password)
    follow("button", "Confirm", "Sign in with it alone")
    assert violations(page) == []
    page.get_by_label("Name").fill("<b>Laptop</b>")
    page.keyboard.press("Enter")
    page.wait_for_url("**/recovery-codes/")
    follow("button", "Copy", "Copied")
    assert len(page.evaluate("navigator.clipboard.readText()").splitlines()) == 10
    page.goto(f"{url}/accounts/2fa/passkeys/add/")
    follow("button", "Add", "has a passkey for your account already")

    start_afresh()
    give_password("Or enter an authenticator code")
    follow("button", "Use a passkey", "<b>Laptop</b>")
    assert violations(page) == []

    start_afresh()
    follow("button", "Use a passkey", "<b>Laptop</b>")
    follow("link", "Rename", "Confirm Access")
    follow("link", "Use a passkey", "Use your password")
    follow("button", "Use a passkey", "Rename a passkey")
    page.get_by_label("Name").fill("Phone")
    follow("button", "Save", "Last used")
    follow("link", "Remove", "“Phone” will no longer")
    follow("button", "Remove", "This site requires two-factor sign-in")
    follow("button", "Sign out", "Username")
    follow("button", "Use a passkey", "That passkey was not accepted")
