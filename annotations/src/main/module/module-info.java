/** The annotations that Kindred adds to Jakarta Persistence. */
module dev.kindred.annotations {
    requires transitive org.jspecify;

    exports dev.kindred.annotations;
}
