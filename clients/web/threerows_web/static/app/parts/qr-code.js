import { encode } from "../../vendor/uqr.js";
import { html } from "../ui.js";

/** @param {{link: string}} props */
export function QrCode({ link }) {
  const { size, data } = encode(link, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return html`<svg class="qr-code" viewBox="0 0 ${size} ${size}" role="img" aria-label="The link as a QR code">
    <path d=${squares.join("")} shape-rendering="crispEdges" />
  </svg>`;
}
