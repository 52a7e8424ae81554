//! The instruction set that an image names, and the machines that take it.

use sim_cray::{Feature, Image, Machine, MachineError, Mismatch, Mode, Stop, disassemble};

use crate::{LIMIT, assemble_for, cal_for, model};

fn load(made_for: &str, lines: &str, settings: &str) -> Result<Machine, MachineError> {
    let bytes = cal_for(made_for, &format!("{lines}|EX")).image().to_bytes();
    let mut machine = Machine::new(model(settings), 1)?;
    machine.load(&Image::from_bytes(&bytes).unwrap())?;
    Ok(machine)
}

#[test]
fn an_image_loads_wherever_its_code_means_the_same() {
    use Mismatch::*;
    let in_place = Recursion("V1 V1+V2".parse().unwrap());
    let (image, machine) = (64, 128);
    for (made_for, lines, settings, refusal) in [
        ("xmp48", "V1 ,A0,1|V2 0", "cray1", None),
        ("xmp48", "V1 ,A0,V2", "xmp22", Some(Lacks(Feature::Gather))),
        (
            "xmp48",
            "A1 5000000",
            "xmp22",
            Some(Lacks(Feature::ExtendedAddressing)),
        ),
        ("xmp48", "A1 5000000|V1 ,A0,V2", "ymp", None),
        ("xmp48", "V1 V1+V2", "cray1", Some(in_place)),
        (
            "cray1",
            "V1 V1+V2",
            "xmp48",
            Some(Lacks(Feature::VectorRecursion)),
        ),
        ("cray1", "V1 V2+V2", "ymp", None),
        ("ymp", "PASS", "xmp416", Some(Lacks(Feature::YMode))),
        ("xmp48", "A1 1", "vector_length=128", None),
        (
            "xmp48",
            "V1 V2",
            "vector_length=128",
            Some(VectorLength { image, machine }),
        ),
    ] {
        let stop = load(made_for, lines, settings).map(|mut machine| machine.run(LIMIT));
        let expected = refusal.map_or(Ok(Stop::Exit), |it| Err(it.into()));
        assert_eq!(stop, expected, "{lines} on {settings}");
    }
}

#[test]
fn a_y_mp_runs_an_earlier_machines_image_in_x_mode() {
    let mut machine = load("xmp48", "A1 -1", "ymp").unwrap();
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!(
        (machine.instruction_set().mode(), machine.cpu(0).a(1)),
        (Mode::X, 0xff_ffff)
    );
}

/// Code for a machine with one port has no `CMR`.
#[test]
fn a_cray_1_image_runs_with_bidirectional_memory_off() {
    let stop = |made_for| {
        let mut machine = load(made_for, "A0 1000|,A0,1 V1|V2 ,A0,1", "xmp48").unwrap();
        machine.check_memory_order(true);
        machine.run(LIMIT)
    };
    assert_eq!(stop("cray1"), Stop::Exit);
    assert!(matches!(stop("xmp48"), Stop::Fault(_)));
}

#[test]
fn version_1_is_for_the_x_mp_48() {
    // The header, and at word 16 one segment of code: `A1 5`, `EX`.
    let numbers = [1, 64, u32::MAX, 1, 16, 1, 1, 0o022105 << 16 | 0o004000, 0];
    let bytes = [b"XMPIMAGE".to_vec(), numbers.map(u32::to_be_bytes).concat()].concat();
    let image = Image::from_bytes(&bytes).unwrap();
    assert_eq!(image.usual_model(), Some(model("xmp48")));
    assert_eq!(Image::from_bytes(&image.to_bytes()).as_ref(), Ok(&image));
    let mut machine = Machine::new(model("cray1"), 1).unwrap();
    machine.load(&image).unwrap();
    assert_eq!((machine.run(LIMIT), machine.cpu(0).a(1)), (Stop::Exit, 5));
}

#[test]
fn an_unknown_feature_or_length_is_refused() {
    let bytes = cal_for("ymp", "EX").image().to_bytes();
    for (offset, what) in [(12, "vector length"), (16, "set of features")] {
        let mut damaged = bytes.clone();
        damaged[offset] = 1;
        let error = Image::from_bytes(&damaged).unwrap_err();
        assert!(
            error.offset() == offset && error.to_string().contains(what),
            "{error}"
        );
    }
}

#[test]
fn a_disassembly_names_its_machine_and_assembles_back() {
    for name in ["cray1", "xmp22", "xmp48", "ymp"] {
        let assembly = cal_for(name, "A1 LATER|S1 -70,A2|V1 ,A0,V2|J X|X: EX|LATER: CON 5");
        let text = disassemble(assembly.image());
        assert!(
            text.lines()
                .next()
                .unwrap()
                .ends_with(&format!("for {name}")),
            "{text}"
        );
        assert_eq!(assemble_for(name, &text).image(), assembly.image());
    }
}
