// A packet of eight rays.
#import shared/packet
#import trace/hits
#import trace/intersect

struct Packet {
    upper: Rays,
    lower: Rays,
}

struct PacketHits {
    upper: Hits,
    lower: Hits,
}

fn is_finished(packet: Packet) -> bool {
    return !any(is_active(packet.upper.end) | is_active(packet.lower.end));
}
