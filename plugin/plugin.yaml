name: reflex-desk
description: Serves approved reflexes without a model call. Reflex Desk decides; this plugin only relays.
