use std::sync::Arc;

const CHUNK: usize = 256;
/// The items in a block of chunks. With two levels, a copy of a million items is 61 pointers.
const BLOCK: usize = 64 * CHUNK;

type Chunk<T> = Arc<Vec<T>>;

/// A growable list whose copies share storage until one of them is written to.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedVec<T> {
    blocks: Vec<Arc<Vec<Chunk<T>>>>,
    len: usize,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        SharedVec { blocks: Vec::new(), len: 0 }
    }
}

impl<T: Clone> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, item: T) {
        if self.len.is_multiple_of(BLOCK) {
            self.blocks.push(Arc::default());
        }
        let chunks = Arc::make_mut(&mut self.blocks[self.len / BLOCK]);
        match chunks.last_mut() {
            Some(chunk) if chunk.len() < CHUNK => Arc::make_mut(chunk).push(item),
            _ => chunks.push(Arc::new(vec![item])),
        }
        self.len += 1;
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.blocks.get(index / BLOCK)?.get(index % BLOCK / CHUNK)?.get(index % CHUNK)
    }

    pub fn last(&self) -> Option<&T> {
        self.blocks.last()?.last()?.last()
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        let chunks = Arc::make_mut(self.blocks.get_mut(index / BLOCK)?);
        Arc::make_mut(chunks.get_mut(index % BLOCK / CHUNK)?).get_mut(index % CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.iter_from(0)
    }

    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = &T> {
        (first..self.len).filter_map(|index| self.get(index))
    }

    /// The index of the first item for which `is_before` is false. Items must be ordered by it.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let is_all_before = |chunk: &Chunk<T>| chunk.last().is_some_and(&is_before);
        let block = self.blocks.partition_point(|chunks| chunks.last().is_some_and(is_all_before));
        let Some(chunks) = self.blocks.get(block) else { return self.len };
        let chunk = chunks.partition_point(is_all_before);
        block * BLOCK + chunk * CHUNK + chunks[chunk].partition_point(&is_before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_stay_apart_across_chunks() {
        let mut list = SharedVec::default();
        (0..20_000).for_each(|n| list.push(n));
        let copy = list.clone();
        *list.get_mut(300).unwrap() = -1;
        list.push(20_000);
        assert_eq!((copy.get(300), copy.len()), (Some(&300), 20_000));
        assert_eq!((list.get(300), list.len()), (Some(&-1), 20_001));
        for target in [0, 255, 256, 16_383, 16_384, 19_999, 20_000] {
            assert_eq!(copy.partition_point(|&n| n < target), target as usize);
        }
    }
}
