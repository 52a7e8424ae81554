import type { Page } from "@playwright/test";
import { KIWIPETE, button, expect, field, select, test, type CommandLine } from "./support/test";

interface Timed {
  results: { generators: { name: string; clocks: number }[] }[];
}

function clocksOf(
  ironmate: CommandLine,
  generator: string,
  ...flags: string[]
): number | undefined {
  const args = ["movegen", "--generator", generator, "--detector", "loop", "--nodes", "0"];
  return (ironmate.json([...args, "--fen", KIWIPETE, ...flags]) as Timed).results[0]?.generators[0]
    ?.clocks;
}

const summary = (page: Page) => page.getByRole("region", { name: "Timeline" }).locator(".summary");
const lanes = (page: Page) => page.getByRole("group", { name: "Lanes" }).getByRole("button");

test.beforeEach(async ({ page }) => {
  await page.goto("laboratory.html");
  await expect(summary(page)).toContainText("returned");
});

test("a call takes the command line's clocks, under each switch", async ({ page, ironmate }) => {
  const flags: string[] = [];
  await expect(summary(page)).toContainText(`${clocksOf(ironmate, "packed")} clocks =`);
  for (const [label, name, value] of [
    ["Chaining", "chaining", "off"],
    ["Memory ports", "ports", "1"],
    ["Banks", "banks", "8"],
  ] as const) {
    await select(page, label).selectOption(value);
    flags.push("--set", `${name}=${value}`);
    await expect(summary(page)).toContainText(`${clocksOf(ironmate, "packed", ...flags)} clocks =`);
  }
});

test("a position is set up, and its vectors are drawn beside their source", async ({ page }) => {
  await page.getByText("Set up a position").click();
  await button(page, "Leave only the kings").click();
  await button(page.getByRole("group", { name: "Squares" }), "a1").click();
  await expect(field(page, "FEN")).toHaveValue("4k3/8/8/8/8/8/8/N3K3 w - - 0 1");
  await expect(lanes(page)).toHaveCount(16);

  const [drawn, next] = [
    page.getByRole("region", { name: "The register on the board" }),
    button(page, "Next vector"),
  ];
  await expect(page.locator("[aria-busy=false]")).toBeVisible();
  while ((await next.getAttribute("aria-disabled")) === "false") await next.click();
  await expect(drawn).toContainText("Moves, on their way to the list");
  await expect(lanes(page).filter({ hasText: /a1(b3|c2)/ })).toHaveCount(2);
  await expect(
    page.getByRole("region", { name: "Source" }).locator("[aria-current=true]"),
  ).toContainText("PACKED_MOVES");

  await button(page, "VM").click();
  await expect(page.locator(".drawn .mark.set")).toHaveCount(2);
  await expect(page.locator(".drawn .mark.set[slot=b3]")).toBeVisible();
});

test("what cannot be run says why, in the command line's words", async ({ page, ironmate }) => {
  await select(page, "Machine").selectOption("cray1");
  const args = [
    "movegen",
    "--machine",
    "cray1",
    "--generator",
    "packed",
    "--detector",
    "loop",
    "--nodes",
    "0",
  ];
  expect(ironmate.run(args).stdout).toContain(await page.getByRole("alert").innerText());
  await select(page, "Method").selectOption("fill generator");
  await expect(summary(page)).toContainText(
    `${clocksOf(ironmate, "fill", "--machine", "cray1")} clocks =`,
  );

  await page.getByText("Set up a position").click();
  await field(page, "FEN").fill("8/8/8/8 w");
  await page.keyboard.press("Enter");
  const cause = (await page.getByRole("alert").innerText()).replace("FEN: ", "");
  expect(ironmate.run(["movegen", "--fen", "8/8/8/8 w"]).stderr).toContain(cause);
});

test("an experiment survives a reload, and a link carries it", async ({ page, browser }) => {
  await select(page, "Method").selectOption("rays generator");
  await select(page, "Banks").selectOption("16");
  await expect(page.getByRole("region", { name: "Source" })).toContainText("rays.rs");
  await button(page, "Next vector").click();
  const place = await page.locator(".place").innerText();
  await page.reload();
  await expect(page.locator(".place")).toHaveText(place);

  await button(page, "Make a link").click();
  const stranger = await browser.newPage();
  await stranger.goto(await field(page, "Link to copy").inputValue());
  await expect(stranger.locator(".place")).toHaveText(place);
  await expect(select(stranger, "Banks")).toHaveValue("16");
  await stranger.close();
});

test("methods are compared on two machines, after a comparison has been stopped", async ({
  page,
}) => {
  const comparison = page.getByRole("region", { name: "Comparison" });
  await button(comparison, "Compare").click();
  await button(comparison, "Stop").click();
  await expect(comparison).toContainText("Stopped.");

  await field(comparison, "Cray X-MP/416").check();
  await field(comparison, "The one on the board").check();
  await button(comparison, "Compare").click();
  await expect(comparison.getByText("On xmp416 the quickest generator is packed")).toBeVisible();
  await expect(comparison.getByRole("img", { name: "on each machine" })).toHaveCount(2);
});
