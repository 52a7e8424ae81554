//! Headings, declarations and `DATA`.

use std::ops::RangeInclusive;

use super::Parser;
use crate::diagnostic::Result;
use crate::fortran::syntax::{
    Bounds, CommonList, DataSet, Declaration, Declarator, Designator, Expr, Form, Heading, Item,
    Kind, Length, TypeSpec,
};
use crate::fortran::tree::{Name, Type};

const TYPES: [(&str, Type); 7] = [
    ("INTEGER", Type::Integer),
    ("REAL", Type::Real),
    ("DOUBLEPRECISION", Type::Double),
    ("COMPLEX", Type::Complex),
    ("LOGICAL", Type::Logical),
    ("CHARACTER", Type::Character),
    ("BOOLEAN", Type::Boolean),
];

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Result<Option<Kind>> {
        let ends = ["ENDPROGRAM", "ENDSUBROUTINE", "ENDFUNCTION", "ENDBLOCKDATA"];
        Ok(Some(if let Some(spec) = self.type_spec()? {
            match self.attempt(|this| this.typed_function(&spec)) {
                Some(function) => function,
                None => Kind::Declaration(self.typed_names(spec)?),
            }
        } else if self.eat("PROGRAM") {
            let name = self.name()?;
            // Older systems list the program's files here, which means nothing to us.
            self.take_while(|_| true);
            Kind::Program(name)
        } else if self.eat("BLOCKDATA") {
            _ = self.name();
            Kind::BlockData
        } else if self.eat("SUBROUTINE") {
            Kind::Subroutine(self.heading()?)
        } else if self.eat("FUNCTION") {
            Kind::Function(None, self.heading()?)
        } else if self.eat("ENTRY") {
            Kind::Entry(self.heading()?)
        } else if ends.iter().any(|end| self.eat(end)) {
            _ = self.name();
            Kind::End
        } else if self.eat("INCLUDE") {
            if !self.sees_quote() {
                return Err(self.expected("the name of a file, in quotes"));
            }
            Kind::Include(String::from_utf8_lossy(&self.string()?).into_owned())
        } else if self.eat("DATA") {
            Kind::Data(self.until_end(Self::data_set)?)
        } else {
            return Ok(self.specification()?.map(Kind::Declaration));
        }))
    }

    fn specification(&mut self) -> Result<Option<Declaration>> {
        Ok(Some(if self.eat("DIMENSION") {
            Declaration::Dimension(self.list(Self::declarator)?)
        } else if self.sees("COMMON") || self.sees("TASKCOMMON") {
            let is_task = self.eat("TASK");
            self.eat("COMMON");
            let lists = self.until_end(Self::common_list)?;
            Declaration::Common { is_task, lists }
        } else if self.eat("EQUIVALENCE") {
            Declaration::Equivalence(self.list(|this| this.bracketed_list(Self::designator))?)
        } else if self.eat("PARAMETER") {
            Declaration::Parameter(self.bracketed_list(|this| {
                let name = this.name()?;
                this.expect("=")?;
                Ok((name, this.expression()?))
            })?)
        } else if self.eat_last("IMPLICITNONE") {
            Declaration::ImplicitNone
        } else if self.eat("IMPLICIT") {
            Declaration::Implicit(self.list(|this| {
                let spec = this.type_spec()?.ok_or_else(|| this.expected("a type"))?;
                Ok((spec, this.bracketed_list(Self::letters)?))
            })?)
        } else if self.eat("EXTERNAL") {
            Declaration::External(self.list(Self::name)?)
        } else if self.eat("INTRINSIC") {
            Declaration::Intrinsic(self.list(Self::name)?)
        } else if self.eat_last("SAVE") {
            Declaration::SaveAll
        } else if self.eat("SAVE") {
            let names = self.list(|this| match this.sees("/") {
                true => this.block_name().map(|_| None),
                false => this.name().map(Some),
            })?;
            Declaration::Save(names.into_iter().flatten().collect())
        } else {
            return Ok(None);
        }))
    }

    /// One or more, with or without commas between.
    fn until_end<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut parts = vec![read(self)?];
        while self.eat(",") || self.peek().is_some() {
            parts.push(read(self)?);
        }
        Ok(parts)
    }

    fn type_spec(&mut self) -> Result<Option<TypeSpec>> {
        let start = self.next_column();
        if self.eat("DOUBLECOMPLEX") {
            let (form, span) = (Form::Word(Type::Integer, 16), self.since(start));
            let (ty, length) = (Type::Complex, Some(Length::Given(Expr { form, span })));
            return Ok(Some(TypeSpec { ty, length }));
        }
        let Some((_, ty)) = TYPES.into_iter().find(|it| self.eat(it.0)) else {
            return Ok(None);
        };
        let length = self.length()?;
        Ok(Some(TypeSpec { ty, length }))
    }

    fn length(&mut self) -> Result<Option<Length>> {
        if !self.eat("*") {
            return Ok(None);
        }
        Ok(Some(if self.eat("(*)") {
            Length::Assumed
        } else if self.sees("(") {
            Length::Given(self.bracketed(Self::expression)?)
        } else {
            Length::Given(self.count()?)
        }))
    }

    /// Digits alone, which no letter after them can turn into another constant.
    fn count(&mut self) -> Result<Expr> {
        let (start, missing) = (self.next_column(), self.expected("a whole number"));
        Ok(Expr {
            form: Form::Word(Type::Integer, self.digits().parse().map_err(|_| missing)?),
            span: self.since(start),
        })
    }

    fn typed_function(&mut self, spec: &TypeSpec) -> Option<Kind> {
        let name = self.eat("FUNCTION").then(|| self.name().ok())??;
        let length = self.length().ok()?.or(spec.length.clone());
        let dummies = self.bracketed_list(Self::dummy).ok()?;
        let spec = TypeSpec { length, ..*spec };
        (self.peek().is_none()).then_some(Kind::Function(Some(spec), Heading { name, dummies }))
    }

    fn heading(&mut self) -> Result<Heading> {
        let name = self.name()?;
        let dummies = match self.peek() {
            Some(_) => self.bracketed_list(Self::dummy)?,
            None => Vec::new(),
        };
        Ok(Heading { name, dummies })
    }

    fn dummy(&mut self) -> Result<Option<Name>> {
        (!self.eat("*")).then(|| self.name()).transpose()
    }

    fn typed_names(&mut self, spec: TypeSpec) -> Result<Declaration> {
        let _ = self.eat(",") || self.eat("::");
        let mut data = Vec::new();
        let declarators = self.list(|this| {
            let declarator = this.declarator()?;
            if this.sees("/") {
                let whole = Designator::from(declarator.name.clone());
                data.push(DataSet {
                    targets: vec![Item::Single(whole.into())],
                    values: this.data_values()?,
                });
            }
            Ok(declarator)
        })?;
        Ok(Declaration::Type(spec, declarators, data))
    }

    fn declarator(&mut self) -> Result<Declarator> {
        let (name, early_length) = (self.name()?, self.length()?);
        let bounds = match self.sees("(") {
            true => self.bracketed(|this| this.list(Self::bounds))?,
            false => Vec::new(),
        };
        Ok(Declarator {
            name,
            bounds,
            length: self.length()?.or(early_length),
        })
    }

    fn bounds(&mut self) -> Result<Bounds> {
        let bound = |this: &mut Self| (!this.eat("*")).then(|| this.expression()).transpose();
        let first = bound(self)?;
        Ok(match first.is_some() && self.eat(":") {
            true => Bounds {
                low: first,
                high: bound(self)?,
            },
            false => Bounds {
                low: None,
                high: first,
            },
        })
    }

    fn letters(&mut self) -> Result<RangeInclusive<u8>> {
        let letter = |this: &mut Self| {
            let letter = this.take_if(|it| it.is_ascii_alphabetic());
            letter.ok_or_else(|| this.expected("a letter"))
        };
        let first = letter(self)?;
        Ok(first..=if self.eat("-") { letter(self)? } else { first })
    }

    fn block_name(&mut self) -> Result<Name> {
        let start = self.next_column();
        if self.eat("//") || !self.eat("/") {
            let (text, span) = ("".into(), self.cards.span(start, start + 1));
            return Ok(Name { text, span });
        }
        let name = self.name()?;
        self.expect("/").map(|()| name)
    }

    fn common_list(&mut self) -> Result<CommonList> {
        let (block, mut members) = (self.block_name()?, vec![self.declarator()?]);
        while !self.sees(",/") && self.eat(",") {
            members.push(self.declarator()?);
        }
        match self.peek() {
            None | Some(b',' | b'/') => Ok(CommonList { block, members }),
            Some(_) => Err(self.expected("`,`")),
        }
    }

    fn data_set(&mut self) -> Result<DataSet> {
        Ok(DataSet {
            targets: self.list(|this| this.item(|this| this.designator().map(Expr::from)))?,
            values: self.data_values()?,
        })
    }

    fn data_values(&mut self) -> Result<Vec<(Option<Expr>, Expr)>> {
        self.expect("/")?;
        let values = self.list(|this| {
            let first = this.signed_primary()?;
            Ok(match this.eat("*") {
                true => (Some(first), this.signed_primary()?),
                false => (None, first),
            })
        })?;
        self.expect("/").map(|()| values)
    }
}
