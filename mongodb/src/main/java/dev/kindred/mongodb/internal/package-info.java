/** The store contract on MongoDB. No part of it is API: applications reach it by a {@code mongodb://} URL. */
@NullMarked
package dev.kindred.mongodb.internal;

import org.jspecify.annotations.NullMarked;
