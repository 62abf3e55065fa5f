"""The served file and the npm package, both built from clients/javascript/src."""

import json
import shutil
import subprocess

import pytest

from tests.support.shared_redis import ROOT

TSC = ROOT / "clients/web/node_modules/.bin/tsc"
STALE = "The served file is out of date. Run `npm run build` in clients/javascript."
PROGRAM = """
import { Client, ThreeRowsError, runBot, type Table } from "threerows";
import type { BotLevel, View } from "threerows/types";

const client = new Client("SERVER");
await client.register("Typed");
const level: BotLevel = "easy";
const { table } = await client.createTable("east-west", { hands: 3 });
const view: View = (await client.send(table, { type: "add_bot", level })).view;
console.log(view.game === "east-west" && view.options.ace_low_straight, new ThreeRowsError("x", "y").retry);

export async function neverCalled(live: Table) {
  await runBot(client, (turn) => turn.legal[0], { seek: ["east-west"] });
  live.on("update", ({ events }) => events.map((event) => event.type === "card_placed" && event.row));
  // @ts-expect-error There is no such level.
  await live.addBot("perfect");
  // @ts-expect-error A view has no such field.
  live.view?.pot;
}
"""


@pytest.mark.skipif(not TSC.exists(), reason="Run `npm ci` in clients/web")
async def test_the_package_holds_the_served_file_and_a_strict_typescript_project_imports_it(node, server, tmp_path):
    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    for folder in ("javascript", "web/threerows_web/static/sdk"):
        shutil.copytree(ROOT / "clients" / folder, tmp_path / "clone" / folder)
    run("npm", "pack", "--pack-destination", tmp_path, cwd=tmp_path / "clone/javascript")
    options = {"strict": True, "module": "nodenext", "target": "es2022", "types": [], "skipDefaultLibCheck": True}
    (tmp_path / "package.json").write_text(json.dumps({"type": "module"}))
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": ["main.ts"]}))
    (tmp_path / "main.ts").write_text(PROGRAM.replace("SERVER", server.url))
    run("npm", "install", "--offline", "--no-audit", "--no-fund", *tmp_path.glob("threerows-*.tgz"))
    served, packed = ROOT / "clients/web/threerows_web/static/sdk", tmp_path / "node_modules/threerows/dist"
    assert (served / "threerows.js").read_bytes() == (packed / "threerows.js").read_bytes(), STALE
    run(TSC)
    assert await node(tmp_path / "main.js") == "false false\n"
