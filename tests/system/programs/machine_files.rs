//! Machines of the user's own.

use serde_json::json;

use super::Folder;

const NAME: &str = "=<b>R&D, \"mark\" var 2";
const SLOW: &str = r#"version = 1
name = '=<b>R&D, "mark" var 2'
base = "xmp48"

[set]
clock = "19000ps"
Bank-Busy = 8
chaining = false
"#;
const FLAGS: &str = "--set clock=19000 --set bank_busy=8 --set chaining=off";
const CHAIN: &str = include_str!("../../data/programs/chain.cal");

fn folder() -> Folder {
    Folder::new()
        .with("slow.toml", SLOW)
        .with("chain.cal", CHAIN)
}

#[test]
fn a_file_is_its_base_with_its_changes_however_it_was_saved() {
    let utf16 = "\u{feff}".encode_utf16().chain(SLOW.encode_utf16());
    let folder = folder()
        .with(
            "crlf.toml",
            format!("\u{feff}{}", SLOW.replace('\n', "\r\n")),
        )
        .with(
            "utf16.toml",
            Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
        );
    let mut expected = folder
        .run(&format!("run chain.cal --json {FLAGS}"))
        .ok()
        .json();
    assert_eq!(expected["base"], "xmp48");
    assert_eq!(
        expected["set"],
        json!({ "clock": "19000", "bank_busy": "8", "chaining": "0" })
    );
    expected["machine"] = NAME.into();
    for file in ["slow.toml", "crlf.toml", "utf16.toml"] {
        let run = folder.run(&format!("run chain.cal --json --machine {file}"));
        assert_eq!(run.ok().json(), expected, "{file}");
    }
    let run = folder.run("run chain.cal --json --machine slow.toml --set chaining=on");
    assert_eq!(
        run.ok().json()["set"],
        json!({ "clock": "19000", "bank_busy": "8" })
    );
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_cause() {
    for (right, wrong, message) in [
        (
            "version = 1",
            "version = 2\nfuture = 1",
            "bad.toml:1: `version` must be 1",
        ),
        ("version = 1", "", "bad.toml:1: missing field `version`"),
        (
            "\"xmp48\"",
            "\"cray2\"",
            "bad.toml:3: unknown machine `cray2`",
        ),
        (
            "\"xmp48\"",
            "\"native\"",
            "bad.toml:3: `base` must be a simulated model",
        ),
        ("\"xmp48\"", "xmp48", "bad.toml:3: "),
        ("[set]", "", "bad.toml:7: unknown field `Bank-Busy`"),
        (
            "= 8",
            "= 800",
            "bad.toml:7: xmp48: `bank_busy` must be a whole number",
        ),
        ("= 8", "= [8]", "bad.toml:7: a value must be"),
        (
            "chaining",
            "chains",
            "bad.toml:8: xmp48: there is no parameter `chains`",
        ),
        (
            "'=<b>R&D, \"mark\" var 2'",
            "\"YMP\"",
            "bad.toml:2: a machine's name",
        ),
        (
            "'=<b>R&D, \"mark\" var 2'",
            "\"a\\nb\"",
            "bad.toml:2: a machine's name",
        ),
    ] {
        let folder = Folder::new().with("bad.toml", SLOW.replace(right, wrong));
        folder.run("machines bad.toml").ends(2, message);
    }
    (Folder::new().run("run echo.sr --machine none.toml")).ends(2, "there is no file `none.toml`");
}

#[test]
fn a_new_file_changes_nothing_until_a_line_of_it_is_taken_in() {
    let folder = Folder::new();
    for model in ["nova1200", "cray1"] {
        folder
            .run(&format!("new machine {model}.toml --machine {model}"))
            .ok();
        let parameters = |name: &str| {
            let listed = folder.run(&format!("machines {name} --json")).ok().json();
            assert_eq!(listed["machines"][0]["base"], model);
            listed["machines"][0]["parameters"].clone()
        };
        let text = String::from_utf8(folder.read(&format!("{model}.toml"))).unwrap();
        let (head, settings) = text.split_once("[set]").unwrap();
        let all = format!("{head}[set]{}", settings.replace("\n# ", "\n"));
        std::fs::write(folder.0.path().join("all.toml"), all).unwrap();
        assert_eq!(parameters(&format!("{model}.toml")), parameters(model));
        assert_eq!(parameters("all.toml"), parameters(model));
    }
    folder.run("new machine cray1.toml").ends(2, "this exists");
}

#[test]
fn the_name_stays_text() {
    let folder = folder();
    let svg = folder
        .run("trace chain.cal --machine slow.toml --format svg")
        .ok()
        .stdout;
    assert!(svg.contains("=&lt;b&gt;R&amp;D") && !svg.contains("<b>"));
    let csv = folder.run("machines slow.toml --csv").ok().stdout;
    assert!(
        csv.contains("\n\"'=<b>R&D, \"\"mark\"\" var 2\",clock,19000,"),
        "{csv}"
    );
    let uci = folder
        .typing("uci spector --machine slow.toml", "uci\nquit\n")
        .ok()
        .stdout;
    let choices = uci.lines().find(|line| line.contains("name Machine"));
    assert!(
        choices
            .unwrap()
            .ends_with(" var own:=<b>R&D,_\"mark\"_var_2"),
        "{uci}"
    );
}

#[test]
fn a_game_records_the_machine_and_is_resumed_without_its_file() {
    let folder = folder();
    let sides = "spector,machine=slow.toml spector --tc 1ply --games 1 --max-moves 5";
    folder.run(&format!("match {sides} --pgn match.pgn")).ok();
    let play = "play spector --plain --speed 0 --tc 1ply --machine slow.toml --pgn play.pgn";
    folder.typing(play, "e4\nquit\n").ok();
    std::fs::remove_file(folder.0.path().join("slow.toml")).unwrap();
    (folder.typing("play --plain --speed 0 --resume play.pgn", "a3\nquit\n")).ok();
    let recorded =
        r#"spector,machine=xmp48,machine_name==<b>R&D,, \"mark\" var 2,cpus=1,set.clock=19000,"#;
    for file in ["match.pgn", "play.pgn"] {
        let pgn = String::from_utf8(folder.read(file)).unwrap();
        assert!(pgn.contains(recorded), "{pgn}");
    }
}

#[test]
fn an_engine_s_folder_and_a_claim_take_a_file() {
    let machine = "version = 1\nname = \"quick\"\nbase = \"nova800\"\nset.lda = 900\n";
    let claims = r#"{"schema": 1, "claims": [{"id": "X", "program": "P", "year": 1975, "machine": "M",
        "model": "quick.toml", "set": {"sta": 950}, "figure": "F", "source": "S"}]}"#;
    let folder = Folder::new()
        .with("quick.toml", machine)
        .with("claims.json", claims);
    let claim = &ironmate::files::read_claims(&folder.0.path().join("claims.json")).unwrap()[0];
    assert_eq!(
        claim.own_machine().unwrap().label(1),
        "nova800, lda=900, sta=950"
    );

    folder.run("new engine mine --machine quick.toml").ok();
    std::fs::remove_file(folder.0.path().join("quick.toml")).unwrap();
    let perft = folder.run("perft mine --depth 1 --json").ok().json();
    assert_eq!(
        [&perft["machine"], &perft["base"], &perft["set"]["lda"]],
        ["quick", "nova800", "900"]
    );
}
