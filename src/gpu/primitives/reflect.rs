//! What the primitives need to know about a caller's WGSL.

use wgpu::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::naga::{
    self, ArraySize, BinaryOperator, Block, Expression, Handle, Literal, Module, Statement, Type,
    TypeInner,
};

use super::PrimitiveError;

pub(crate) fn validate(source: &str) -> Result<(Module, ModuleInfo), PrimitiveError> {
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| PrimitiveError::Shader(error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| PrimitiveError::Shader(error.emit_to_string(source)))?;
    Ok((module, info))
}

pub(super) fn function(module: &Module, name: &str) -> Option<Handle<naga::Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

/// False only where naga's checks would find nothing to guard: no resource, no loop, no computed index, and
/// no division but by a literal `u32` above 0 or `f32`.
pub(super) fn needs_checks(source: &str) -> Result<bool, PrimitiveError> {
    let (module, _) = validate(source)?;
    let is_risky = |(_, function): (_, &naga::Function)| {
        let is_risky = |(_, expression): (_, &Expression)| match *expression {
            Expression::Access { .. } => true,
            Expression::Binary {
                op: BinaryOperator::Divide | BinaryOperator::Modulo,
                right,
                ..
            } => !matches!(
                function.expressions[right],
                Expression::Literal(Literal::U32(1..) | Literal::F32(_))
            ),
            _ => false,
        };
        has_loop(&function.body) || function.expressions.iter().any(is_risky)
    };
    Ok(!module.global_variables.is_empty() || module.functions.iter().any(is_risky))
}

fn has_loop(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Loop { .. } => true,
        Statement::Block(inner) => has_loop(inner),
        Statement::If { accept, reject, .. } => has_loop(accept) || has_loop(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| has_loop(&case.body)),
        _ => false,
    })
}

/// The layout of a type in a storage array.
#[derive(Clone, Debug)]
pub(super) struct ElementLayout {
    pub size: u32,
    /// The path to each scalar or vector in it, such as `.sum[2]`. Subgroup operations take
    /// nothing larger.
    pub parts: Vec<String>,
}

impl ElementLayout {
    /// 32 elements of this size take half of the least workgroup memory that a device has.
    pub const MAX_SIZE: u32 = 256;

    /// The layout of the type that `source` calls `Element`.
    pub fn of(source: &str) -> Result<Self, PrimitiveError> {
        let (module, _) = validate(&format!(
            "{source}\n@group(0) @binding(0) var<storage, read_write> elements: array<Element>;"
        ))?;
        let mut globals = module.global_variables.iter();
        let array = globals.next().map(|(_, global)| &module.types[global.ty].inner);
        let (Some(&TypeInner::Array { base, stride, .. }), None) = (array, globals.next()) else {
            return Err(PrimitiveError::Shader("a monoid cannot declare global variables".into()));
        };
        PrimitiveError::check_limit("bytes in an element", stride.into(), Self::MAX_SIZE.into())?;
        Ok(Self { size: stride, parts: parts(&module, base, "") })
    }
}

fn parts(module: &Module, ty: Handle<Type>, path: &str) -> Vec<String> {
    let indexed = |count: u32| (0..count).map(move |index| format!("{path}[{index}]"));
    match module.types[ty].inner {
        TypeInner::Struct { ref members, .. } => members
            .iter()
            .flat_map(|member| {
                let name = member.name.as_deref().unwrap_or_default();
                parts(module, member.ty, &format!("{path}.{name}"))
            })
            .collect(),
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            indexed(count.get()).flat_map(|path| parts(module, base, &path)).collect()
        }
        TypeInner::Matrix { columns, .. } => indexed(columns as u32).collect(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn only_harmless_wgsl_goes_unchecked() {
    let needs =
        |body: &str| needs_checks(&format!("fn keep(x: u32) -> bool {{ {body} }}")).unwrap();
    assert!(!needs("return x % 2 == 1 && f32(x) / 3.0 > 1.0;"));
    assert!(needs("return 7 / x == 1;") && needs("return i32(x) / -1 == 1;"));
    assert!(needs("var all = array(1, 2); return all[x] == 1;"));
    assert!(needs("if x > 0 { while x > 1 {} } return true;"));
}
