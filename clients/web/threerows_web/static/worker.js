// The service worker. It shows pushed messages, and takes no part in loading pages.
/** @type {any} */
const worker = self;

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, table } = event.data.json();
  const options = { body, tag: table, renotify: true, icon: "/static/icon-512.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(`/t/${event.notification.tag}`));
});
