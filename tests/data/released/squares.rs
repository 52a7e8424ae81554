// Prints the sum of the squares from 1 to 20.
pub fn main() {
    let mut sum: Int = 0;
    for n in 1..21 {
        sum += n * n;
    }
    let mut unit: Int = 1000;
    while unit > 0 {
        put_char(48 + sum / unit % 10);
        unit /= 10;
    }
    print("\n");
}
