//! Reads what `VK_KHR_pipeline_executable_properties` tells of a pipeline.

use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Kind};
use shaderstat_common::row::Value;

use super::{Driver, text};
use crate::problem::Result;

/// One piece of machine code. A stage may have several, and several stages may share one.
pub struct Executable {
    pub name: String,
    pub is_fragment: bool,
    pub statistics: Vec<(String, Value)>,
    /// The name and text of each form that the code went through, in order.
    pub representations: Vec<(String, String)>,
}

impl Driver {
    /// The executables of a pipeline that hold this stage or, with none, all of them.
    pub(super) fn executables(
        &self,
        pipeline: vk::Pipeline,
        stage: Option<vk::ShaderStageFlags>,
        with_text: bool,
    ) -> Result<Vec<Executable>> {
        let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
        let all = unsafe { self.executables.get_pipeline_executable_properties(&info) }?;
        let mut executables = Vec::new();
        for (index, properties) in (0..)
            .zip(all)
            .filter(|(_, found)| stage.is_none_or(|stage| found.stages.contains(stage)))
        {
            let info =
                vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
            let given = unsafe { self.executables.get_pipeline_executable_statistics(&info) }?;
            // Fossilize has this among its columns too.
            let subgroup_size = u64::from(properties.subgroup_size);
            let mut statistics = vec![("Subgroup size".to_owned(), subgroup_size.into())];
            statistics.extend(given.iter().filter_map(statistic));
            executables.push(Executable {
                name: text(properties.name_as_c_str()),
                is_fragment: properties.stages.contains(vk::ShaderStageFlags::FRAGMENT),
                statistics,
                representations: if with_text { self.representations(&info)? } else { Vec::new() },
            });
        }
        Ok(executables)
    }

    fn representations(
        &self,
        info: &vk::PipelineExecutableInfoKHR,
    ) -> Result<Vec<(String, String)>> {
        // `ash` asks only for the sizes, so the call that fills the buffers is made here.
        let mut forms =
            unsafe { self.executables.get_pipeline_executable_internal_representations(info) }?;
        let mut buffers: Vec<Vec<u8>> = forms.iter().map(|form| vec![0; form.data_size]).collect();
        for (form, buffer) in forms.iter_mut().zip(&mut buffers) {
            form.p_data = buffer.as_mut_ptr().cast();
        }
        let fill = self.executables.fp().get_pipeline_executable_internal_representations_khr;
        let mut count = forms.len() as u32;
        unsafe { fill(self.device.handle(), info, &mut count, forms.as_mut_ptr()) }.result()?;
        let texts = forms.iter().zip(&buffers).filter(|(form, _)| form.is_text != vk::FALSE);
        Ok(texts
            .map(|(form, buffer)| {
                let content = text(std::ffi::CStr::from_bytes_until_nul(buffer));
                (text(form.name_as_c_str()), content)
            })
            .filter(|(_, content)| !content.is_empty())
            .collect())
    }
}

/// A number that is not finite counts as missing, since no total could hold it.
fn statistic(statistic: &vk::PipelineExecutableStatisticKHR) -> Option<(String, Value)> {
    // SAFETY: the format tells which field of the union the driver wrote.
    let value = unsafe {
        match statistic.format {
            Kind::BOOL32 => Value::Unsigned(statistic.value.b32.into()),
            Kind::INT64 => Value::Signed(statistic.value.i64),
            Kind::UINT64 => Value::Unsigned(statistic.value.u64),
            Kind::FLOAT64 if statistic.value.f64.is_finite() => Value::Decimal(statistic.value.f64),
            _ => return None,
        }
    };
    Some((text(statistic.name_as_c_str()), value))
}
