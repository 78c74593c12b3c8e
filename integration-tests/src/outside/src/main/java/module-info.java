module shop {
    requires dev.kindred.core;

    opens shop;
}
