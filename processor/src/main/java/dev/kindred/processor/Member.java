package dev.kindred.processor;

import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/**
 * A field or getter of a managed class.
 *
 * @param name the name of the attribute that it stands for
 * @param type its type, with the type arguments that the class gives to its superclasses
 * @param persistent whether the provider reads the attribute's mapping from this member
 */
record Member(Element element, String name, TypeMirror type, boolean persistent) {}
