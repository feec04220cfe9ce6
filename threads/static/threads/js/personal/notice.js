import { request } from "../base/api.js";
import { gettext } from "../base/i18n.js";
import { html, useEffect, useState } from "../base/preact.js";

/** For somebody who is about to share a chat. It stays away only once they are known to have nothing personal. */
export function PersonalNotice() {
  const [applies, setApplies] = useState(false);
  useEffect(() => {
    Promise.all([request("GET", "me/"), request("GET", "memories/?limit=1")]).then(
      ([me, memories]) => setApplies(Boolean(me.instructions.trim()) || memories.results.length > 0),
      () => setApplies(true),
    );
  }, []);
  return (
    applies &&
    html`<p class="muted" role="note">
      ${gettext("Your instructions and memories aren’t used once a chat is shared. Answers written before then may show them, so read those first.")}
    </p>`
  );
}
