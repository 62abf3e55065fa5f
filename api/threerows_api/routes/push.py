"""Asking to be told of challenges and turns while away."""

from base64 import urlsafe_b64decode

from threerows_api.routes.context import AnyRequest
from threerows_api.routes.routing import Body, Context, RouteGroup, SignedIn
from threerows_api.site import origin_of
from threerows_protocol.push import PushKey, PushSubscription
from threerows_services.push.subscriptions import Subscription

route = RouteGroup("Players")

_EXAMPLE = {"endpoint": "https://fcm.googleapis.com/fcm/send/id", "p256dh": "B" * 87, "auth": "A" * 22}


@route("GET", "/v1/push", "getPushKey", limit="lists")
async def get_push_key(context: Context) -> PushKey:
    """Get the key with which a browser subscribes to Web Push."""
    return PushKey(await context.node.pushes.sender.public_key())


@route("PUT", "/v1/me/push", "subscribeToPush", limit="changes", status=204, example=_EXAMPLE)
async def subscribe(request: AnyRequest, context: SignedIn, payload: Body[PushSubscription]) -> None:
    """Have this device told of a challenge, a round, a started game or a slow game's turn, while you are away."""
    from threerows_services.push.sender import require_key

    key, secret = (urlsafe_b64decode(text + "==") for text in (payload.p256dh, payload.auth))
    require_key(key)
    subscription = Subscription(payload.endpoint, key, secret, origin_of(request))
    await context.node.limits.store(context.caller, len(payload.endpoint))
    await context.node.pushes.subscriptions.set(context.player.id, context.player.device, subscription)


@route("DELETE", "/v1/me/push", "unsubscribeFromPush", limit="changes", status=204)
async def unsubscribe(context: SignedIn) -> None:
    """Stop Web Push to this device."""
    await context.node.pushes.subscriptions.set(context.player.id, context.player.device, None)
