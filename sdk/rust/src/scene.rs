//! Materials and lists of objects, from `gobo/ext/scene.h`. List `GOBO_EXT_SCENE` in the plugin's
//! `required_extensions`.
use crate::sys::*;
use crate::task::{c_text, with_shader, Kept, Task};
use crate::Resource;
use std::ffi::CString;
use std::os::raw::c_char;
use std::ptr::null;

/// A fragment shader, and the push constants that are read at each draw.
pub struct Material<'a, Push: Copy> {
    pub name: &'a str,
    pub fragment: &'a [u8],
    pub globals: &'a [&'a str],
    pub outputs: &'a [&'a str],
    pub push: Kept<Push>,
}

/// As `gobo_mesh_desc`.
#[derive(Default)]
pub struct Mesh {
    pub count: u32,
    pub positions: Resource,
    pub normals: Resource,
    pub indices: Resource,
    pub uvs: Resource,
    pub colors: Resource,
    pub previous: Resource,
    pub material: Option<Kept<gobo_mesh_material>>,
}

/// As `gobo_list_desc`.
#[derive(Default)]
pub struct List<'a> {
    pub name: &'a str,
    pub flags: u32,
    pub source: Resource,
    pub cameras: &'a [Resource],
    pub meshes: &'a [Mesh],
    pub select: Option<&'a str>,
    pub bounds: Option<Kept<[f32; 6]>>,
}

/// Calls `body` with a list of names as C has them, or with null for none.
fn with_names<T>(names: &[&str], body: impl FnOnce(*const *const c_char) -> T) -> T {
    let texts: Vec<CString> = names.iter().map(|name| c_text(name)).collect();
    let list: Vec<_> = texts.iter().map(|text| text.as_ptr()).chain([null()]).collect();
    body(if names.is_empty() { null() } else { list.as_ptr() })
}

impl Task {
    pub fn scene(&self) -> &gobo_scene_api {
        unsafe { self.extension(GOBO_EXT_SCENE) }
    }

    pub fn add_material<Push: Copy>(&self, material: Material<Push>) -> Resource {
        let name = c_text(material.name);
        let add = |fragment: &gobo_shader, globals, outputs| {
            let pipeline = gobo_pipeline_desc { fragment, globals, outputs, ..Default::default() };
            let desc = gobo_material_desc {
                name: name.as_ptr(),
                pipeline: &pipeline,
                push: material.push.0.cast(),
                push_bytes: std::mem::size_of::<Push>() as u32,
                ..Default::default()
            };
            unsafe { call!(self.scene().add_material, self.raw(), &desc) }
        };
        with_shader(material.fragment, |fragment| {
            with_names(material.globals, |globals| {
                with_names(material.outputs, |outputs| add(fragment, globals, outputs))
            })
        })
    }

    pub fn add_list(&self, list: List) -> Resource {
        let describe = |mesh: &Mesh| gobo_mesh_desc {
            count: mesh.count,
            positions: mesh.positions,
            normals: mesh.normals,
            indices: mesh.indices,
            uvs: mesh.uvs,
            colors: mesh.colors,
            previous: mesh.previous,
            material: mesh.material.map_or(null(), |kept| kept.0),
            ..Default::default()
        };
        let meshes: Vec<gobo_mesh_desc> = list.meshes.iter().map(describe).collect();
        let pointers: Vec<_> = meshes.iter().map(|mesh| mesh as *const _).collect();
        let (name, select) = (c_text(list.name), list.select.map(c_text));
        let desc = gobo_list_desc {
            flags: list.flags,
            name: name.as_ptr(),
            source: list.source,
            cameras: list.cameras.as_ptr(),
            camera_count: list.cameras.len() as u32,
            meshes: pointers.as_ptr(),
            mesh_count: pointers.len() as u32,
            select: select.as_ref().map_or(null(), |query| query.as_ptr()),
            bounds: list.bounds.map_or(null(), |kept| kept.0.cast()),
            ..Default::default()
        };
        unsafe { call!(self.scene().add_list, self.raw(), &desc) }
    }
}
