import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { MARKUP, button, expect, field, openFile, select, test } from "./support/test";

const source = (page: Page) => page.getByRole("textbox", { name: "Source code" });
const paper = (page: Page) => page.getByRole("log");
const outcome = (page: Page) => page.getByRole("region", { name: "Console" }).getByRole("status");
const timeline = (page: Page) => page.getByRole("region", { name: "Timeline" });

async function example(page: Page, title: string): Promise<void> {
  await select(page, "Start from an example").selectOption(title);
}

async function write(page: Page, language: string, text: string): Promise<void> {
  await select(page, "Language").selectOption(language);
  await source(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await source(page).evaluate((editor, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    editor.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

async function send(page: Page, line: string): Promise<void> {
  await expect(outcome(page)).toContainText("waits for a key");
  await field(page, "Type a line").fill(line);
  await page.keyboard.press("Enter");
}

test.beforeEach(async ({ page }) => {
  await page.goto("editor.html");
  await expect(select(page, "Machine")).toContainText("Cray-1");
});

test("each example that needs no input runs, and is traced", async ({ page }) => {
  for (const [title, printed, traced] of [
    ["CAL: chaining", "printed nothing", "128 flops"],
    ["CAL: bank conflicts", "printed nothing", "word at a busy bank"],
    // The sum of 1 + 3i, to 256.
    ["Fortran: a vectorised loop", "98944", "chain starts"],
    ["Rust on a Nova: eight queens", "92 SOLUTIONS", "executing"],
    ["Rust on a Cray: vectors", "2.5", "512 flops"],
  ] as const) {
    await example(page, title);
    await button(page, "Run").click();
    await expect(paper(page)).toContainText(printed);
    await expect(timeline(page)).toContainText(traced);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("the console takes lines, and the end of the input", async ({ page }) => {
  await example(page, "Fortran: reading from the console");
  await button(page, "Run").click();
  await send(page, "144");
  await expect(paper(page)).toContainText("12.0000000");
  await send(page, "2");
  await expect(paper(page)).toHaveText(
    /NUMBER\?\s+144\s+ITS ROOT IS\s+12\.0+\s+A NUMBER\?\s+2\s.*1\.4142136/s,
  );
  await button(page, "End the input").click();
  await expect(paper(page)).toContainText("GOODBYE");

  await example(page, "Nova assembly: the teletype");
  await button(page, "Run").click();
  await send(page, `a Nova ${MARKUP}.`);
  await expect(paper(page)).toContainText(`A NOVA ${MARKUP.toUpperCase()}`);
  await expect(outcome(page)).toContainText("halted");
});

test("an error has the command line's message, and is marked on its line", async ({
  page,
  ironmate,
}) => {
  for (const [language, text, marked] of [
    ["cal", "START A1 1\n A2 NOWHERE\n EX\n", "A2 NOWHERE"],
    ["sr", "START: INC 0,0\n LDA 7,START\n .END START\n", "LDA 7,START"],
    ["f", "      X = 1\n      GO TO 99\n      END\n", "GO TO 99"],
    ["rs", "pub fn main() {\n    let x: u8 = y;\n}\n", "let x: u8 = y;"],
    // This one compiles, and faults.
    [
      "f",
      "      REAL A(3)\n      DO 1 I = 1, 4\n    1 A(I) = I\n      PRINT *, A\n      END\n",
      "1 A(I) = I",
    ],
  ] as const) {
    await write(page, language, text);
    await page.keyboard.press("ControlOrMeta+Enter");
    const machine = await select(page, "Machine").inputValue();
    ironmate.write(`program.${language}`, text);
    const { stderr } = ironmate.run(["run", `program.${language}`, "--machine", machine]);
    await expect(page.getByRole("alert").first()).toHaveText(stderr);
    await expect(page.locator(".cm-lintRange-error")).toHaveText(marked);
  }
});

test("a runaway guest leaves the page alive, and is stopped", async ({ page }) => {
  await write(page, "cal", "START A1 A1+1\n V1 V2+V3\n J START\n");
  await button(page, "Run").click();
  await expect(page.getByText("Running…")).toBeVisible();
  await source(page).pressSequentially("* alive");
  await expect(source(page)).toContainText("* alive");
  await button(page, "Stop").click();
  await expect(page.getByText("Stopped.")).toBeVisible();

  await write(page, "rs", 'pub fn main() -> i64 { loop { print("AGAIN AND AGAIN\\n"); } }');
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText("the console is full");
});

test("source too deep for a browser gets an answer, and the next program runs", async ({
  page,
}) => {
  await write(page, "f", `      I = 1\n${`     &${"+I".repeat(30)}\n`.repeat(900)}      END\n`);
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText("needs more stack");
  await write(page, "rs", "pub fn main() -> i64 { 6 * 7 }");
  await button(page, "Run").click();
  await expect(outcome(page)).toContainText("main returned 42");
});

test("the timeline zooms and pans, and its waits explain themselves", async ({ page }) => {
  await select(page, "Chaining").selectOption("off");
  await button(page, "Run").click();
  await timeline(page).getByRole("option", { name: "V2 S1*FV1" }).click();
  const explanation = timeline(page).getByRole("status");
  await expect(explanation).toContainText(/waits \d+ clocks for V1, which V1 ,A0,1 is loading/);
  await expect(page.locator(".traced")).toContainText("S1*FV1");
  await button(explanation, "Go to it").click();
  await expect(timeline(page).getByRole("option", { selected: true })).toContainText("V1 ,A0,1");

  const ruler = timeline(page).locator(".ruler .bars");
  const seen = [await ruler.innerHTML()];
  const expectMove = async (): Promise<void> => {
    await expect.poll(async () => seen.includes(await ruler.innerHTML())).toBe(false);
    seen.push(await ruler.innerHTML());
  };
  await button(page, "Zoom in").click();
  await expectMove();
  await timeline(page).getByRole("listbox").press("ArrowRight");
  await expectMove();
  await ruler.dragTo(ruler, { sourcePosition: { x: 200, y: 5 }, targetPosition: { x: 100, y: 5 } });
  await expectMove();
  await button(page, "Fit").click();
  await expect.poll(() => ruler.innerHTML()).toBe(seen[0]);
});

test("a student's generator is shown its mistake, and raced once it is mended", async ({
  page,
}) => {
  await example(page, "Your own move generator, in CAL");
  await source(page).press("ControlOrMeta+End");
  await page.getByText("X'7F7F7F7F7F7F7F7F").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Home");
  await page.keyboard.insertText("*");
  await button(page, "Check and race").click();
  const mistake = page.getByRole("region", { name: "The mistake" });
  // Without its last direction, nothing moves towards the a-file along a rank.
  await expect(mistake.getByRole("definition")).toHaveText([/^([b-h](\d)[a-g]\2 ?)+$/, "nothing"]);

  await source(page).press("ControlOrMeta+z");
  await button(page, "Check and race").click();
  await expect(
    page.getByText(/The generator yours was right in [\d,]+ positions. Its clocks are/),
  ).toBeVisible();
});

test("a generator that does not compile is marked on its line", async ({ page }) => {
  await example(page, "Your own move generator, in Rust");
  await write(page, "rs", "// Unfinished.\npub fn moves() -> u64 {\n    nothing +\n}\n");
  await button(page, "Check and race").click();
  await expect(page.getByRole("alert")).toContainText("method.rs:");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(1);
});

test("work survives a reload, an example and a link", async ({ page, browser }) => {
  const text = `// ${MARKUP} é\npub fn main() -> i16 { 5 }`;
  await write(page, "rs", text);
  await select(page, "Machine").selectOption("nova1200");
  await page.reload();
  await expect(source(page)).toContainText(`${MARKUP} é`);
  await button(page, "Make a link").click();
  const link = await field(page, "Link to copy").inputValue();

  const stranger = await browser.newPage();
  await stranger.goto(new URL("editor.html", link).href);
  await source(stranger).pressSequentially("* Mine");
  await stranger.goto(link);
  await expect(select(stranger, "Machine")).toHaveValue("nova1200");
  await button(stranger, "Run").click();
  await expect(outcome(stranger)).toContainText("main returned 5");
  await example(stranger, "CAL: bank conflicts");
  await stranger.getByText("Saved programs").click();
  await button(stranger.getByRole("listitem").filter({ hasText: "Mine" }), "Open").click();
  await expect(source(stranger)).toContainText("* Mine");
  await stranger.close();
});

test("a link of version 1 opens, and a damaged one changes nothing", async ({ page }) => {
  const linkTo = (work: unknown): string =>
    `#1.${deflateRawSync(JSON.stringify(work)).toString("base64url")}`;
  const work = {
    language: "cal",
    text: "START EX",
    isMethod: false,
    machine: "ymp",
    switches: {},
    cpus: 2,
    checks: true,
    routine: "",
    skip: 0,
    banks: false,
  };
  await page.goto(`editor.html${linkTo(work)}`);
  await expect(source(page)).toHaveText("START EX");
  const damaged = [
    linkTo(work).slice(0, -9),
    "#1.!",
    linkTo({ ...work, cpus: -1 }),
    linkTo({ ...work, text: "x".repeat(2 << 20) }),
  ];
  for (const hash of [...damaged, "#2.AAAA"]) {
    await page.goto("about:blank");
    await page.goto(`editor.html${hash}`);
    await expect(page.getByRole("alert")).toContainText(
      damaged.includes(hash) ? "damaged" : "later version",
    );
    await expect(source(page)).toHaveText("START EX");
  }
});

test("the files that a program writes are shown", async ({ page }) => {
  await write(page, "f", `      OPEN (7, FILE='out')\n      WRITE (7, *) '${MARKUP}'\n      END\n`);
  await button(page, "Run").click();
  await expect(page.getByRole("group").filter({ hasText: "The file out" })).toContainText(MARKUP);
});

test("an unformatted file can be downloaded", async ({ page }) => {
  await write(page, "f", "      WRITE (3) 1.5\n      END\n");
  await button(page, "Run").click();
  const download = page.waitForEvent("download");
  await button(page, "Download the file").click();
  const record = ["00000008", "4001c00000000000", "00000008"];
  expect(readFileSync(await (await download).path(), "hex")).toBe(record.join(""));
});

test("a file opens however it was saved, and one that is not source is refused", async ({
  page,
  ironmate,
}) => {
  const text = "\ufeff      PRINT *, 6 * 7\r\n      END\r\n";
  await openFile(page, "Open a file…", ironmate.write("ANSWER.FOR", Buffer.from(text, "utf16le")));
  await expect(select(page, "Language")).toHaveValue("f");
  await button(page, "Run").click();
  await expect(paper(page)).toContainText("42");
  await openFile(page, "Open a file…", ironmate.write("notes.txt", "hello"));
  await expect(page.getByRole("alert")).toContainText("notes.txt: the editor takes source");
});
