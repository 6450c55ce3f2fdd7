//! A list of strings in one allocation.

/// Strings stored end to end, and found by their position in the list.
#[derive(Clone, Debug, Default)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        &self.text[self.range(id)]
    }

    /// Whether there is a string `id`, and it is `text`.
    #[inline]
    pub fn has_at(&self, id: u32, text: &str) -> bool {
        (id as usize) < self.len() && self.text.as_bytes()[self.range(id)] == *text.as_bytes()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        self.len() as u32 - 1
    }

    /// The id of the last string if that is `text`, else of a new one.
    #[inline]
    pub fn push_unless_last(&mut self, text: &str) -> u32 {
        let last = (self.len() as u32).wrapping_sub(1);
        if self.has_at(last, text) { last } else { self.push(text) }
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.text.len();
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }

    pub fn reserve_times(&mut self, times: usize) {
        let _ = self.text.try_reserve_exact(self.text.len() * times);
        super::reserve_times(&mut self.ends, times);
    }

    #[inline]
    fn range(&self, id: u32) -> std::ops::Range<usize> {
        let id = id as usize;
        id.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[id]
    }
}
