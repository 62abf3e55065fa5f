import { CopyField } from "../parts/controls.js";
import { QrCode } from "../parts/qr-code.js";
import { h, html } from "../ui.js";

/** A link to hand to another device or person. @param {{url: string, label: string, note: string}} props */
export const HandedLink = ({ url, label, note }) => html`<div class="stack handed-link">
  ${h(QrCode, { link: url })}${h(CopyField, { label, text: url, action: "Copy" })}
  <p class="fine">${note}</p>
</div>`;
