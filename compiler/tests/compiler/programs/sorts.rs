const N: Int = 60;
type Row = Table<Int, 60>;

fn fill(row: &mut Row, mut seed: Int) {
    for i in 0..N {
        seed = (seed * 29 + 71) % 1009;
        row[i] = seed - 500;
    }
}

fn swap(row: &mut Row, i: Int, j: Int) {
    let kept = row[i];
    row[i] = row[j];
    row[j] = kept;
}

fn quicksort(row: &mut Row, low: Int, high: Int) {
    if low >= high {
        return;
    }
    let pivot = row[(low + high) / 2];
    let mut i = low;
    let mut j = high;
    while i <= j {
        while row[i] < pivot {
            i += 1;
        }
        while row[j] > pivot {
            j -= 1;
        }
        if i <= j {
            swap(row, i, j);
            i += 1;
            j -= 1;
        }
    }
    quicksort(row, low, j);
    quicksort(row, i, high);
}

fn insertion_sorted(mut row: Row) -> Row {
    for i in 1..N {
        let value = row[i];
        let mut j = i - 1;
        while j >= 0 && row[j] > value {
            row[j + 1] = row[j];
            j -= 1;
        }
        row[j + 1] = value;
    }
    row
}

fn merge_sort(row: &mut Row, from: Int, to: Int) {
    if to - from < 2 {
        return;
    }
    let middle = from + (to - from) / 2;
    merge_sort(row, from, middle);
    merge_sort(row, middle, to);
    let old = *row;
    let mut left = from;
    let mut right = middle;
    for at in from..to {
        let taken = if right == to || (left < middle && old[left] <= old[right]) {
            &mut left
        } else {
            &mut right
        };
        row[at] = old[*taken];
        *taken += 1;
    }
}

fn sift(row: &mut Row, mut root: Int, end: Int) {
    loop {
        let mut child = 2 * root + 1;
        if child + 1 < end && row[child] < row[child + 1] {
            child += 1;
        }
        if child >= end || row[root] >= row[child] {
            break;
        }
        swap(row, root, child);
        root = child;
    }
}

fn show_row(row: &Row) {
    for i in 0..N {
        show(row[i]);
    }
}

pub fn main() {
    let mut row: Row = Table::default();
    fill(&mut row, 1);
    show_row(&insertion_sorted(row));
    show_row(&row);
    quicksort(&mut row, 0, N - 1);
    show_row(&row);
    fill(&mut row, 2);
    merge_sort(&mut row, 0, N);
    show_row(&row);
    fill(&mut row, 3);
    for root in (0..N / 2).rev() {
        sift(&mut row, root, N);
    }
    for end in (1..N).rev() {
        swap(&mut row, 0, end);
        sift(&mut row, 0, end);
    }
    show_row(&row);
}
