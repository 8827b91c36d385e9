//! A mesh's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::state::LockedContext;
use ferral_engine::{MeshId, MeshView, Result};
use std::fmt;

struct AlMesh<'a> {
    view: MeshView<'a>,
}

properties! {
    impl AlMesh<'_>, read_only = Unsupported;
    AL_ABSORPTION_FERRAL => VECTOR, [absorption];
    AL_TRANSMISSION_FERRAL => VECTOR, [transmission];
    AL_TRANSFORM_FERRAL => Several::<_, 16>(Float), [transform];
}

impl fmt::Display for AlMesh<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    pub fn mesh(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlMesh { view: self.engine.mesh(MeshId(name))? })
    }
}
