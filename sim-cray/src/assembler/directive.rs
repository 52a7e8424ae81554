//! The names of the directives, which Cray calls pseudo instructions.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directive {
    Text(TextOp),
    Layout(LayoutOp),
}

/// A directive that decides which lines are assembled, or what they say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum TextOp {
    Include, Format, Edit,
    Macro, Opdef, Local, Exitm, Endm, Opsyn,
    Dup, Echo, Nextdup, Stopdup, Enddup,
    Ifa, Ifc, Ife, Skip, Else, Endif, Error,
    Micro, Octmic, Decmic, Micsize,
}

/// A directive that is a statement of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum LayoutOp {
    Ident, End, Abs, Entry, Ext, Start,
    Base, Qual, Equate, Set, Errif,
    Con, Data, Vwd, Bss,
    Block, Common, Section, Org, Loc, Align, Bitw, Bitp,
    /// Titles and controls of Cray's listing, which change no word.
    Listing,
    Unsupported,
}

impl Directive {
    pub fn named(name: &str) -> Option<Self> {
        use Directive::{Layout, Text};
        use {LayoutOp::*, TextOp::*};
        Some(match name {
            "INCLUDE" => Text(Include),
            "FORMAT" => Text(Format),
            "EDIT" => Text(Edit),
            "MACRO" => Text(Macro),
            "OPDEF" => Text(Opdef),
            "LOCAL" => Text(Local),
            "EXITM" => Text(Exitm),
            "ENDM" => Text(Endm),
            "OPSYN" => Text(Opsyn),
            "DUP" => Text(Dup),
            "ECHO" => Text(Echo),
            "NEXTDUP" => Text(Nextdup),
            "STOPDUP" => Text(Stopdup),
            "ENDDUP" => Text(Enddup),
            "IFA" => Text(Ifa),
            "IFC" => Text(Ifc),
            "IFE" => Text(Ife),
            "SKIP" => Text(Skip),
            "ELSE" => Text(Else),
            "ENDIF" => Text(Endif),
            "ERROR" => Text(Error),
            "MICRO" | "CMICRO" => Text(Micro),
            "OCTMIC" => Text(Octmic),
            "DECMIC" => Text(Decmic),
            "MICSIZE" => Text(Micsize),

            "IDENT" => Layout(Ident),
            "END" => Layout(End),
            "ABS" => Layout(Abs),
            "ENTRY" => Layout(Entry),
            "EXT" => Layout(Ext),
            "START" => Layout(Start),
            "BASE" => Layout(Base),
            "QUAL" => Layout(Qual),
            "=" => Layout(Equate),
            "SET" => Layout(Set),
            "ERRIF" => Layout(Errif),
            "CON" => Layout(Con),
            "DATA" => Layout(Data),
            "VWD" => Layout(Vwd),
            "BSS" | "BSSZ" => Layout(Bss),
            "BLOCK" => Layout(Block),
            "COMMON" => Layout(Common),
            "SECTION" => Layout(Section),
            "ORG" => Layout(Org),
            "LOC" => Layout(Loc),
            "ALIGN" => Layout(Align),
            "BITW" => Layout(Bitw),
            "BITP" => Layout(Bitp),
            "TITLE" | "SUBTITLE" | "COMMENT" | "LIST" | "EJECT" | "SPACE" | "TEXT" | "ENDTEXT"
            | "MLEVEL" | "DMSG" => Layout(Listing),
            "REP" | "STACK" | "MODULE" | "IFM" | "DBSM" => Layout(Unsupported),
            _ => return None,
        })
    }
}
