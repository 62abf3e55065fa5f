export * from "../../web/threerows_web/static/sdk/types.js";
