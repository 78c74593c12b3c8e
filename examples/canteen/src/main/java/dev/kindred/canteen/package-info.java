/** A canteen written for App Engine. Only {@code Main} and one line of web.xml know of Kindred. */
@NullMarked
package dev.kindred.canteen;

import org.jspecify.annotations.NullMarked;
