// Shows the server's OpenAPI and AsyncAPI documents.

/** @typedef {Record<string, any>} Spec Any part of either document. */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Child | Child[])[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

/** @param {string} text */
const code = (text) => element("code", {}, text);

/** @param {string} [text] With `code` in backticks. */
const inline = (text = "") => text.split("`").map((part, index) => (index % 2 ? code(part) : part));

/** @param {string} [text] */
const prose = (text) => (text ? text.split("\n\n").map((part) => element("p", {}, inline(part))) : []);

/** @param {Spec} reference */
const nameOf = (reference) => reference.$ref.split("/").at(-1);

/**
 * @param {string} caption
 * @param {(Child | Child[])[][]} rows The first cell of each names it.
 */
function table(caption, rows) {
  const lines = rows.map(([name, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((cell) => element("td", {}, cell))),
  );
  return rows.length > 0 && element("table", {}, element("caption", {}, caption), element("tbody", {}, lines));
}

/**
 * @param {Spec} schema
 * @returns {Spec[]} One for each value of an enumeration.
 */
const alternatives = (schema) => schema.enum?.map((/** @type {unknown} */ word) => ({ const: word })) ?? [schema];

/**
 * A schema in a line, with links to the named ones.
 * @param {Spec} schema
 * @returns {Child[]}
 */
function typeOf(schema) {
  if (schema.$ref) return [element("a", { href: `#${nameOf(schema)}` }, nameOf(schema))];
  /** @type {Spec[] | undefined} */
  const members = schema.oneOf ?? schema.anyOf ?? (schema.enum && alternatives(schema));
  if (members) return members.flatMap((member, index) => [index > 0 && " | ", ...typeOf(member)]);
  if ("const" in schema) return [JSON.stringify(schema.const)];
  const least = schema.minimum ?? schema.minLength ?? schema.minItems;
  const most = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  const limits = most > 2 ** 30 || most === undefined ? "" : ` (${least === most ? most : `${least ?? 0}–${most}`})`;
  return schema.items ? ["[", ...typeOf(schema.items), "]", limits] : [schema.type ?? "any", limits];
}

/** @param {Spec} schema */
const typeCell = (schema) => element("span", { class: "type" }, typeOf(schema));

/**
 * @param {string} name
 * @param {boolean} required
 * @param {Spec} schema
 * @param {string} [description]
 */
function fieldRow(name, required, schema, description = schema.description) {
  const otherwise = "default" in schema ? ` Default \`${JSON.stringify(schema.default)}\`.` : "";
  const notes = `${description ?? ""}${otherwise}`;
  return [code(required ? name : `${name}?`), [typeCell(schema), notes && element("p", {}, inline(notes))]];
}

/** @param {Spec} schema */
function fields({ properties, required }) {
  const rows = Object.entries(properties).map(([name, part]) => fieldRow(name, required.includes(name), part));
  return table("Fields", rows);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Spec} operation
 */
function curl(method, path, { security, requestBody }) {
  const address = path.replace(/(\w+)s\/\{id\}/, (_, noun) => `${noun}s/$${noun.toUpperCase()}`);
  const lines = [`curl ${method === "post" ? "" : `-X ${method.toUpperCase()} `}${location.origin}${address}`];
  if (security.length === 1) lines.push('-H "Authorization: Bearer $TOKEN"');
  const json = requestBody.content["application/json"];
  lines.push(json ? `--json '${JSON.stringify(json.example)}'` : "--data-binary @FILE");
  return element("pre", {}, lines.join(" \\\n  "));
}

/**
 * A request body's fields. Where it has a shape for each game, they are shown as one; commands are only linked.
 * @param {Spec} reference
 * @param {Spec} schemas
 */
function bodyRows(reference, schemas) {
  const body = schemas[nameOf(reference)];
  if (body.discriminator?.propertyName === "type") return [["body", typeCell(body)]];
  /** @type {Spec[]} */
  const shapes = body.oneOf?.map((/** @type {Spec} */ member) => schemas[nameOf(member)]) ?? [body];
  const names = new Set(shapes.flatMap(({ properties }) => Object.keys(properties)));
  return [...names].map((name) => {
    const having = shapes.filter(({ properties }) => name in properties);
    const parts = having.map(({ properties }) => properties[name]);
    const members = parts.flatMap((part) => part.anyOf ?? [part]).flatMap(alternatives);
    const distinct = new Map(members.map((member) => [JSON.stringify(member), member]));
    distinct.delete('{"type":"null"}'); // The same as leaving the field out.
    const only = having.length < shapes.length ? `For \`${having[0].properties.game.const}\`.` : undefined;
    return fieldRow(name, having[0].required.includes(name), { ...parts[0], anyOf: [...distinct.values()] }, only);
  });
}

/**
 * @param {{method: string, path: string, operation: Spec}} route
 * @param {Spec} schemas
 */
function routeCard({ method, path, operation }, schemas) {
  const { parameters, requestBody, responses } = operation;
  const inputs = parameters.map((/** @type {Spec} */ { name, required, schema, description, in: place }) =>
    fieldRow(name, required, schema, place === "header" ? `A header. ${description}` : description),
  );
  const json = requestBody?.content["application/json"];
  const outcomes = Object.entries(responses);
  /** @type {(Child | Child[])[][]} */
  const answers = outcomes
    .filter(([status]) => Number(status) < 400)
    .map(([status, { description, content }]) => {
      if (!content) return [status, description];
      const [{ schema, "x-itemSchema": line }] = Object.values(content);
      return [status, [typeCell(line ?? schema), description.endsWith(".") && element("p", {}, description)]];
    });
  const refusals = outcomes
    .filter(([status]) => Number(status) >= 400)
    .map(([status, { description }]) => `${status}\u00a0${description}`);
  if (refusals.length) answers.push([typeOf({ $ref: "Problem" }), element("p", {}, inline(refusals.join(" · ")))]);
  return element(
    "article",
    { id: operation.operationId },
    element("h3", {}, element("span", { class: `badge ${method}` }, method.toUpperCase()), " ", code(path)),
    element("p", { class: "summary" }, operation.summary),
    prose(`${operation.description ?? ""} ${operation.security.length === 1 ? "Needs a token." : ""}`.trim()),
    table("Parameters", inputs),
    json && table("Body", bodyRows(json.schema, schemas)),
    table("Answers", answers),
    requestBody && curl(method, path, operation),
  );
}

/**
 * @param {string} id
 * @param {Child[]} heading
 * @param {Spec} schema
 */
function schemaCard(id, heading, schema) {
  const shape = schema.properties ? fields(schema) : element("p", {}, typeCell(schema));
  return element("article", { id }, element("h3", {}, heading), prose(schema.description), shape);
}

/** @typedef {{id: string, title: string, body: Child[], links: [id: string, label: string][]}} Chapter */

/**
 * @param {Spec} openapi
 * @returns {Chapter[]}
 */
function httpChapters(openapi) {
  const routes = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method, path, operation })),
  );
  return openapi.tags.map((/** @type {Spec} */ { name }) => {
    const own = routes.filter(({ operation }) => operation.tags.includes(name));
    const links = own.map(({ method, path, operation }) => [operation.operationId, `${method.toUpperCase()} ${path}`]);
    const cards = own.map((route) => routeCard(route, openapi.components.schemas));
    return { id: name.toLowerCase(), title: name, body: cards, links };
  });
}

/**
 * @param {Spec} asyncapi
 * @returns {Chapter[]}
 */
function socketChapters({ info, channels, operations, components }) {
  const headings = Object.values(channels).map(({ address }) =>
    element("h3", {}, element("span", { class: "badge socket" }, "WS"), " ", code(address)),
  );
  const overview = element(
    "article",
    {},
    headings,
    prose(info.description),
    table("Close codes", Object.entries(channels.table["x-close-codes"])),
  );
  const directions = Object.entries(operations).map(([id, { title, channel, messages }]) => {
    /** @type {string[]} */
    const keys = messages.map(nameOf);
    const frames = keys.map((key) => ({ anchor: `frame-${key}`, ...components.messages[key] }));
    return {
      id,
      title: `${title}: ${channels[nameOf(channel)].address}`,
      body: frames.map(({ anchor, name, payload }) => schemaCard(anchor, [code(name)], components.schemas[nameOf(payload)])),
      links: frames.map(({ anchor, name }) => /** @type {[string, string]} */ ([anchor, name])),
    };
  });
  return [{ id: "socket", title: "Sockets", body: [overview], links: [] }, ...directions];
}

/**
 * @param {Spec} schemas
 * @returns {Chapter}
 */
function typesChapter(schemas) {
  const names = Object.keys(schemas).sort();
  const body = names.map((name) => schemaCard(name, [name], schemas[name]));
  const links = ["View", "Event", "Command", "Result", "Problem"];
  return { id: "types", title: "Types", body, links: links.map((name) => [name, name]) };
}

/** @param {Chapter} chapter */
function contents({ id, title, links }) {
  const items = links.map(([target, label]) => element("li", {}, element("a", { href: `#${target}` }, label)));
  return [element("a", { href: `#${id}` }, title), ...(items.length ? [element("ul", {}, items)] : [])];
}

/** @param {string} path */
async function load(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered with HTTP status ${response.status}`);
  return response.json();
}

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
try {
  const [openapi, asyncapi] = await Promise.all([load("/openapi.json"), load("/asyncapi.json")]);
  const schemas = { ...asyncapi.components.schemas, ...openapi.components.schemas };
  const chapters = [...httpChapters(openapi), ...socketChapters(asyncapi), typesChapter(schemas)];
  document.querySelector("nav")?.replaceChildren(...chapters.flatMap(contents));
  main.replaceChildren(
    ...prose(`${openapi.info.description} A \`?\` marks what may be left out.`),
    ...chapters.map(({ id, title, body }) => element("section", { id }, element("h2", {}, title), body)),
  );
  // The link's target did not exist when the browser looked for it.
  if (location.hash) location.replace(location.hash);
} catch (error) {
  main.replaceChildren(element("p", { role: "alert" }, `The documents could not be shown. ${error}`));
}
