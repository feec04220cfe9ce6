from playwright.sync_api import expect

from tests.agentsite.accounts.steps import code_of
from tests.browser.axe import violations
from tests.support.identity_provider import CLIENT_ID, CLIENT_SECRET, identity_provider


def test_from_a_token_through_single_sign_on_and_two_factor_to_leaving(tabs, own_site):
    with identity_provider() as provider:
        own_site.settings |= {
            "AGENTSITE_OIDC_URL": provider.url,
            "AGENTSITE_OIDC_CLIENT_ID": CLIENT_ID,
            "AGENTSITE_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "AGENTSITE_OIDC_NAME": "Team ID",
        }
        tabs.tolerated.append(f"outside the site: {provider.url}/authorize")
        user = own_site.start().create_user()
        tab = tabs.open(user)
        page = tab.page

        def follow(role, name, then):
            page.get_by_role(role, name=name).click()
            expect(page.get_by_text(then).first).to_be_visible()
            assert violations(page) == []

        page.get_by_role("link", name="Settings").click()
        page.get_by_label("Name", exact=True).fill("My script")
        follow("button", "Make a token", "Copy your new token")
        page.get_by_role("link", name="Team ID").click()
        page.get_by_role("link", name="Team ID").click()
        follow("button", "Continue", "Confirm Access")
        page.locator("[name=password]").fill(user.password)
        follow("button", "Confirm", "has been connected")

        page.get_by_role("link", name="Back to settings").click()
        page.get_by_role("link", name="Two-factor").click()
        follow("link", "Activate", "Authenticator secret")
        page.locator("[name=code]").fill(code_of(page.locator(".secret code").inner_text()))
        follow("button", "Activate", "Unused codes")
        recovery = page.get_by_label("Unused codes").input_value().split()

        tab.forget_sign_in()
        page.goto(f"{own_site.url}/accounts/delete/")
        follow("button", "Continue with Team ID", "enter an authenticator code")
        page.locator("[name=code]").fill(recovery[0])
        follow("button", "Sign in", "Confirm Access")
        page.locator("[name=password]").fill(user.password)
        follow("button", "Confirm", "can't be undone")
        page.get_by_label("Type your username").fill(user.username)
        follow("button", "Delete my account", "Your account is deleted")
