//! Keeps Bevy's nodes in step with a tree of elements, touching only those that changed.

use std::mem::discriminant;

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;

use super::element::{Appearance, Element, ElementContent, Lettering};
use super::menu::MouseTarget;

/// The root node of a tree of elements. Despawning it removes them all.
#[derive(Component, Default)]
#[require(Node)]
pub struct Canvas {
    next: Option<Element>,
    mounted: MountedElement,
}

impl Canvas {
    /// The nodes are changed later in this frame.
    pub fn show(&mut self, element: Element) {
        self.next = Some(element);
    }
}

/// The node whose content scrolls.
#[derive(Component)]
pub(super) struct ScrollArea;

/// Where a node was last laid out, in the screen's own pixels.
pub(super) fn area_of(node: &ComputedNode, transform: &UiGlobalTransform) -> Rect {
    Rect::from_center_size(transform.translation, node.size)
}

/// What a node and its children show now.
#[derive(Default)]
struct MountedElement {
    appearance: Appearance,
    children: Vec<(Entity, MountedElement)>,
}

pub(super) fn update_nodes(mut commands: Commands, mut canvases: Query<(Entity, &mut Canvas)>) {
    for (entity, mut canvas) in &mut canvases {
        if let Some(element) = canvas.next.take() {
            canvas.mounted.update(&mut commands, entity, element);
        }
    }
}

impl MountedElement {
    fn update(&mut self, commands: &mut Commands, entity: Entity, element: Element) {
        if self.appearance != element.appearance {
            self.restyle(commands.entity(entity), element.appearance);
        }
        // Text and pictures bring components of their own, so a node never changes from one kind to another.
        let pairs = self.children.iter().zip(&element.children);
        let kept = pairs.take_while(|((_, old), new)| {
            discriminant(&old.appearance.content) == discriminant(&new.appearance.content)
        });
        for (old, _) in self.children.split_off(kept.count()) {
            commands.entity(old).despawn();
        }
        for (index, child) in element.children.into_iter().enumerate() {
            if index == self.children.len() {
                let node = commands.spawn((Node::default(), ChildOf(entity))).id();
                self.children.push((node, Self::default()));
            }
            let (node, mounted) = &mut self.children[index];
            mounted.update(commands, *node, child);
        }
    }

    fn restyle(&mut self, mut entity: EntityCommands, appearance: Appearance) {
        entity.insert((appearance.fill, appearance.edge, appearance.transform));
        if appearance.node != self.appearance.node {
            entity.insert(appearance.node.clone());
        }
        if appearance.node.overflow != self.appearance.node.overflow {
            if appearance.node.overflow == Overflow::scroll_y() {
                entity.insert((ScrollArea, ScrollPosition::default()));
            } else {
                entity.remove::<ScrollArea>();
            }
        }
        if appearance.content != self.appearance.content {
            match &appearance.content {
                ElementContent::Nothing => {}
                ElementContent::Text(lettering) => {
                    entity.insert(text_bundle(lettering));
                }
                ElementContent::Image(image) => {
                    entity.insert(ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch));
                }
                ElementContent::PartOfImage(image, part) => {
                    entity.insert(ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch).with_rect(*part));
                }
            }
        }
        match appearance.target {
            Some(target) => entity.insert(target).insert_if_new((Interaction::None, RelativeCursorPosition::default())),
            None => entity.remove::<(MouseTarget, Interaction)>(),
        };
        self.appearance = appearance;
    }
}

fn text_bundle(lettering: &Lettering) -> impl Bundle + use<> {
    let layout = match lettering.wrap {
        Some(justify) => TextLayout::new(justify, LineBreak::WordOrCharacter),
        None => TextLayout::no_wrap(),
    };
    // The typeface draws a backquote as an accent on the next letter.
    let text = Text::new(lettering.text.replace('`', "'"));
    (text, TextFont::from_font_size(FontSize::Px(lettering.size)), TextColor(lettering.colour), layout)
}
