//! Keeps Bevy's nodes in step with a tree of elements, touching only those that changed.

use std::mem::discriminant;

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;

use super::Target;
use super::element::{Content, Element, Look, Words};

/// An element that is on show.
pub struct Mounted {
    entity: Entity,
    look: Look,
    children: Vec<Mounted>,
}

impl Mounted {
    pub fn new(world: &mut World) -> Self {
        Self { entity: world.spawn(Node::default()).id(), look: Look::default(), children: Vec::new() }
    }

    pub fn show(&mut self, world: &mut World, element: Element) {
        if self.look != element.look {
            self.restyle(world.entity_mut(self.entity), element.look);
        }
        // Text and pictures bring components of their own, so a node never changes from one kind to another.
        let pairs = self.children.iter().zip(&element.children);
        let kept = pairs.take_while(|(old, new)| discriminant(&old.look.content) == discriminant(&new.look.content));
        for old in self.children.split_off(kept.count()) {
            world.despawn(old.entity);
        }
        for (index, child) in element.children.into_iter().enumerate() {
            if index == self.children.len() {
                self.children.push(Self::new(world));
                world.entity_mut(self.entity).add_child(self.children[index].entity);
            }
            self.children[index].show(world, child);
        }
    }

    fn restyle(&mut self, mut entity: EntityWorldMut, look: Look) {
        entity.insert((look.fill, look.edge, look.transform));
        if look.node != self.look.node {
            entity.insert(look.node.clone());
        }
        if look.content != self.look.content {
            match &look.content {
                Content::Nothing => {}
                Content::Text(words) => _ = entity.insert(lettering(words)),
                Content::Picture(image) => {
                    entity.insert(ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch));
                }
            }
        }
        match look.target {
            Some(target) => entity.insert(target).insert_if_new((Interaction::None, RelativeCursorPosition::default())),
            None => entity.remove::<(Target, Interaction)>(),
        };
        self.look = look;
    }
}

fn lettering(words: &Words) -> impl Bundle {
    let layout = words.wrap.map_or(TextLayout::no_wrap(), |lines| TextLayout::new(lines, LineBreak::WordOrCharacter));
    // The typeface draws a backquote as an accent on the next letter.
    (
        Text::new(words.text.replace('`', "'")),
        TextFont::from_font_size(FontSize::Px(words.size)),
        TextColor(words.colour),
        layout,
    )
}
