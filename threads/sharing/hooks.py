from threads import signals
from threads.sharing.actions import revoke_links_made_by, revoke_links_of_leaver

signals.users_deactivated.connect(revoke_links_made_by)
signals.user_leaving.connect(revoke_links_of_leaver)
