//! Lachex's `mailbox` generator, statement for statement, behind the interface of an added one.

use ironmate_bitboard::movegen::*;

pub fn moves(
    side: Int,
    bitboards: &Bitboards,
    mailbox: &Mailbox,
    _occupied: u64,
    targets: u64,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    let mut sliders = bitboards[BISHOP + side] | bitboards[QUEEN + side];
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = walk(mailbox, from, edges, 1, targets, list, end);
        end = walk(mailbox, from, edges, 3, targets, list, end);
        end = walk(mailbox, from, edges, 5, targets, list, end);
        end = walk(mailbox, from, edges, 7, targets, list, end);
    }
    sliders = bitboards[ROOK + side] | bitboards[QUEEN + side];
    while sliders != 0 {
        let from = first(sliders);
        sliders ^= bit(from);
        let edges = EDGES[from];
        end = walk(mailbox, from, edges, 0, targets, list, end);
        end = walk(mailbox, from, edges, 2, targets, list, end);
        end = walk(mailbox, from, edges, 4, targets, list, end);
        end = walk(mailbox, from, edges, 6, targets, list, end);
    }
    let mut knights = bitboards[KNIGHT + side];
    while knights != 0 {
        let from = first(knights);
        knights ^= bit(from);
        let mut reached = LEAPS[from] & targets;
        while reached != 0 {
            let to = first(reached);
            reached ^= bit(to);
            list[end] = Move::new(from, to, PLAIN).0;
            end += 1;
        }
    }
    end
}

#[inline(always)]
fn walk(
    mailbox: &Mailbox,
    from: Int,
    edges: u64,
    direction: Int,
    targets: u64,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    let mut steps = (edges >> (8 * direction) & 7) as Int;
    if steps == 0 {
        return end;
    }
    let mut to = from;
    loop {
        to += STRIDE[direction];
        let id = mailbox[to];
        list[end] = Move::new(from, to, PLAIN).0;
        end += member(targets, to);
        steps -= 1;
        if steps == 0 || id != 0 {
            return end;
        }
    }
}

static STRIDE: Table<Int, 8> = Table([1, 7, 8, 9, -1, -7, -8, -9]);

static EDGES: Table<u64, 64> = Table([
    0x0000000007070007,
    0x0000000106070106,
    0x0000000205070205,
    0x0000000304070304,
    0x0000000403070403,
    0x0000000502070502,
    0x0000000601070601,
    0x0000000700070700,
    0x0001010006060007,
    0x0101010106060106,
    0x0101010205060205,
    0x0101010304060304,
    0x0101010403060403,
    0x0101010502060502,
    0x0101010601060601,
    0x0101000700060600,
    0x0002020005050007,
    0x0102020105050106,
    0x0202020205050205,
    0x0202020304050304,
    0x0202020403050403,
    0x0202020502050502,
    0x0202010601050501,
    0x0202000700050500,
    0x0003030004040007,
    0x0103030104040106,
    0x0203030204040205,
    0x0303030304040304,
    0x0303030403040403,
    0x0303020502040402,
    0x0303010601040401,
    0x0303000700040400,
    0x0004040003030007,
    0x0104040103030106,
    0x0204040203030205,
    0x0304040303030304,
    0x0404030403030303,
    0x0404020502030302,
    0x0404010601030301,
    0x0404000700030300,
    0x0005050002020007,
    0x0105050102020106,
    0x0205050202020205,
    0x0305040302020204,
    0x0405030402020203,
    0x0505020502020202,
    0x0505010601020201,
    0x0505000700020200,
    0x0006060001010007,
    0x0106060101010106,
    0x0206050201010105,
    0x0306040301010104,
    0x0406030401010103,
    0x0506020501010102,
    0x0606010601010101,
    0x0606000700010100,
    0x0007070000000007,
    0x0107060100000006,
    0x0207050200000005,
    0x0307040300000004,
    0x0407030400000003,
    0x0507020500000002,
    0x0607010600000001,
    0x0707000700000000,
]);

static LEAPS: Table<u64, 64> = Table([
    0x0020400000000000,
    0x0010a00000000000,
    0x0088500000000000,
    0x0044280000000000,
    0x0022140000000000,
    0x00110a0000000000,
    0x0008050000000000,
    0x0004020000000000,
    0x2000204000000000,
    0x100010a000000000,
    0x8800885000000000,
    0x4400442800000000,
    0x2200221400000000,
    0x1100110a00000000,
    0x0800080500000000,
    0x0400040200000000,
    0x4020002040000000,
    0xa0100010a0000000,
    0x5088008850000000,
    0x2844004428000000,
    0x1422002214000000,
    0x0a1100110a000000,
    0x0508000805000000,
    0x0204000402000000,
    0x0040200020400000,
    0x00a0100010a00000,
    0x0050880088500000,
    0x0028440044280000,
    0x0014220022140000,
    0x000a1100110a0000,
    0x0005080008050000,
    0x0002040004020000,
    0x0000402000204000,
    0x0000a0100010a000,
    0x0000508800885000,
    0x0000284400442800,
    0x0000142200221400,
    0x00000a1100110a00,
    0x0000050800080500,
    0x0000020400040200,
    0x0000004020002040,
    0x000000a0100010a0,
    0x0000005088008850,
    0x0000002844004428,
    0x0000001422002214,
    0x0000000a1100110a,
    0x0000000508000805,
    0x0000000204000402,
    0x0000000040200020,
    0x00000000a0100010,
    0x0000000050880088,
    0x0000000028440044,
    0x0000000014220022,
    0x000000000a110011,
    0x0000000005080008,
    0x0000000002040004,
    0x0000000000402000,
    0x0000000000a01000,
    0x0000000000508800,
    0x0000000000284400,
    0x0000000000142200,
    0x00000000000a1100,
    0x0000000000050800,
    0x0000000000020400,
]);
