// Reading the film.
#import transport/film

#input film_light: rgba32uint
#input film_guides: rgba32uint

fn load_film(pixel: vec2u) -> FilmPixel {
    return unpack_film(read_film_light(pixel), read_film_guides(pixel));
}
