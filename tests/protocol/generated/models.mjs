// Prints the Java classes that Modelina makes of an AsyncAPI document, by name.

import { readFileSync } from "node:fs";
import { JavaGenerator } from "@asyncapi/modelina";
const models = await new JavaGenerator().generate(JSON.parse(readFileSync(process.argv[2], "utf8")));
console.log(JSON.stringify(Object.fromEntries(models.map((m) => [m.modelName, m.result]))));
