//! Opens a GPU's render node through GBM and EGL, which every drm-shim supports.
#![expect(unsafe_code, reason = "GBM and EGL are C interfaces")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs::File;
use std::os::fd::IntoRawFd;

use anyhow::{Context, Result, bail};
use khronos_egl as egl;
use libloading::Library;

const PLATFORM_GBM: egl::Enum = 0x31d7;
const RENDER_NODES: std::ops::Range<u32> = 128..192;

pub type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// An initialised display. It lasts as long as the process, so nothing in it is closed.
pub struct Display {
    pub egl: Egl,
    pub handle: egl::Display,
    /// What Mesa's loader calls the driver, such as `radeonsi` or `msm`.
    pub driver: String,
}

impl Display {
    /// Opens the one GPU of this driver, or of any driver if none is named.
    pub fn open(wanted: Option<&str>) -> Result<Self> {
        const ADVICE: &str = "cannot load EGL and GBM; on Debian, install libegl1 and libgbm1";
        // SAFETY: these are the system's libraries of those names, and the signature is gbm.h's.
        let egl = unsafe { Egl::load_required() }.context(ADVICE)?;
        let gbm = Box::leak(Box::new(unsafe { Library::new("libgbm.so.1") }.context(ADVICE)?));
        let create_device =
            unsafe { gbm.get::<unsafe extern "C" fn(c_int) -> *mut c_void>(b"gbm_create_device") }?;

        let mut found = Vec::new();
        let open =
            |node| File::options().read(true).write(true).open(format!("/dev/dri/renderD{node}"));
        for file in RENDER_NODES.flat_map(open) {
            // SAFETY: the descriptor stays open, and the device is checked before EGL gets it.
            let device = unsafe { create_device(file.into_raw_fd()) };
            let display = (!device.is_null()).then(|| unsafe {
                egl.get_platform_display(PLATFORM_GBM, device, &[egl::ATTRIB_NONE])
            });
            if let Some(Ok(handle)) = display
                && egl.initialize(handle).is_ok()
            {
                found.push((handle, driver_name(&egl, handle)));
            }
        }
        let drivers: Vec<_> = found.iter().map(|(_, driver)| driver.as_str()).collect();
        let drivers = drivers.join(", ");
        found.retain(|(_, driver)| wanted.is_none_or(|wanted| wanted == driver));
        match found.len() {
            0 if drivers.is_empty() => bail!("no GPU in /dev/dri can be opened"),
            0 => bail!("only these drivers answered: {drivers}"),
            1 => {}
            _ => bail!("several GPUs would do: {drivers}; let this process open only one of them"),
        }
        let (handle, driver) = found.remove(0);
        Ok(Self { egl, handle, driver })
    }
}

/// Asks through `EGL_MESA_query_driver`.
fn driver_name(egl: &Egl, display: egl::Display) -> String {
    type Query = unsafe extern "system" fn(*mut c_void) -> *const c_char;
    // SAFETY: the signature is the extension's, and the name that it gives is checked for null.
    let name = egl.get_proc_address("eglGetDisplayDriverName").and_then(|query| unsafe {
        let name = std::mem::transmute::<extern "system" fn(), Query>(query)(display.as_ptr());
        (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into_owned())
    });
    name.unwrap_or_else(|| "unknown".to_owned())
}
