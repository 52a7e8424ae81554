import { execFileSync } from "node:child_process";
import { join } from "node:path";

interface CargoMessage {
  executable?: string | null;
  target?: { name: string };
}

/** Builds the command line, which the tests hold the site against. */
export default function setUp(): void {
  const web = join(import.meta.dirname, "../..");
  const build = ["build", "--bin", "ironmate", "--message-format=json-render-diagnostics"];
  const messages = execFileSync("cargo", build, {
    cwd: web,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const built = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as CargoMessage);
  process.env.IRONMATE =
    built.find((it) => it.executable && it.target?.name === "ironmate")?.executable ?? "";
}
