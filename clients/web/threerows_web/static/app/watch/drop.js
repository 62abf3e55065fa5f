// A file dropped on any screen is opened as a saved log. Left alone, the browser would leave the page to show it.
import { navigate } from "../router.js";
import { Store } from "../store.js";

/** The file to replay. It lasts only as long as the page. */
export const savedLog = new Store(/** @type {File | null} */ (null));

/** @param {File | undefined} file */
export function openLog(file) {
  if (!file) return;
  savedLog.set(file);
  navigate("/replay");
}

export function acceptDroppedLogs() {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openLog(event.dataTransfer.files[0]);
  });
}
