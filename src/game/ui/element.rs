//! What a screen wants on show, as plain data that it builds afresh each frame.

use bevy::prelude::*;

use super::menu::MouseTarget;

#[derive(Clone, Default)]
pub struct Element {
    pub(super) appearance: Appearance,
    pub(super) children: Vec<Element>,
    /// Whether it breaks into lines in a narrow layout.
    pub(super) may_wrap: bool,
    /// Whether it stays small in a layout for fingers, though it is a target.
    pub(super) is_fine: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Appearance {
    pub node: Node,
    pub fill: BackgroundColor,
    pub edge: BorderColor,
    pub transform: UiTransform,
    pub content: ElementContent,
    pub target: Option<MouseTarget>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum ElementContent {
    #[default]
    Nothing,
    Text(Lettering),
    Image(Handle<Image>),
    /// The part is in the image's pixels.
    PartOfImage(Handle<Image>, Rect),
}

#[derive(Clone, PartialEq)]
pub(super) struct Lettering {
    pub text: String,
    pub size: f32,
    pub colour: Color,
    /// How its lines sit, if it may have more than one.
    pub wrap: Option<Justify>,
}

pub fn row() -> Element {
    Element::default().node(|node| node.align_items = AlignItems::Center)
}

pub fn column() -> Element {
    Element::default().node(|node| node.flex_direction = FlexDirection::Column)
}

/// A column that covers its parent.
pub fn layer() -> Element {
    column().at(0.0, 0.0).node(|node| {
        node.width = percent(100);
        node.height = percent(100);
    })
}

/// Takes up the room that is left.
pub fn space() -> Element {
    Element::default().grow()
}

pub fn text(text: impl Into<String>, size: f32, colour: Color) -> Element {
    holding(ElementContent::Text(Lettering { text: text.into(), size, colour, wrap: None }))
}

pub fn paragraph(text: impl Into<String>, size: f32, colour: Color, justify: Justify) -> Element {
    holding(ElementContent::Text(Lettering { text: text.into(), size, colour, wrap: Some(justify) }))
}

pub fn image(image: Handle<Image>) -> Element {
    holding(ElementContent::Image(image))
}

pub fn part_of_image(image: Handle<Image>, part: Rect) -> Element {
    holding(ElementContent::PartOfImage(image, part))
}

fn holding(content: ElementContent) -> Element {
    Element { appearance: Appearance { content, ..default() }, ..default() }
}

impl Element {
    pub fn with(self, child: Element) -> Self {
        self.with_all([child])
    }

    /// Also takes an `Option`.
    pub fn with_all(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn node(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.appearance.node);
        self
    }

    pub fn width(self, width: f32) -> Self {
        self.node(|node| {
            node.width = px(width);
            node.flex_shrink = 0.0;
        })
    }

    pub fn height(self, height: f32) -> Self {
        self.node(|node| node.height = px(height))
    }

    pub fn size(self, width: f32, height: f32) -> Self {
        self.width(width).height(height)
    }

    pub fn widest(self, width: f32) -> Self {
        self.node(|node| node.max_width = px(width))
    }

    pub fn grow(self) -> Self {
        self.node(|node| node.flex_grow = 1.0)
    }

    pub fn gap(self, gap: f32) -> Self {
        self.node(|node| {
            node.row_gap = px(gap);
            node.column_gap = px(gap);
        })
    }

    pub fn pad(self, sides: f32, ends: f32) -> Self {
        self.node(|node| node.padding = UiRect::axes(px(sides), px(ends)))
    }

    /// Places the children across its direction.
    pub fn align(self, align: AlignItems) -> Self {
        self.node(|node| node.align_items = align)
    }

    /// Places the children along its direction.
    pub fn justify(self, justify: JustifyContent) -> Self {
        self.node(|node| node.justify_content = justify)
    }

    pub fn centred(self) -> Self {
        self.align(AlignItems::Center).justify(JustifyContent::Center)
    }

    /// Takes it out of the flow, and puts it this far from its parent's top left.
    pub fn at(self, left: f32, top: f32) -> Self {
        self.node(|node| {
            node.position_type = PositionType::Absolute;
            node.left = px(left);
            node.top = px(top);
        })
    }

    pub fn round(self, radius: f32) -> Self {
        self.node(|node| node.border_radius = BorderRadius::all(px(radius)))
    }

    /// Lets a row break into lines where the layout is narrow.
    pub fn wrapping(mut self) -> Self {
        self.may_wrap = true;
        self
    }

    pub fn clipped(self) -> Self {
        self.node(|node| node.overflow = Overflow::clip())
    }

    pub fn fill(mut self, colour: Color) -> Self {
        self.appearance.fill = BackgroundColor(colour);
        self
    }

    /// A border, which is thicker at the bottom by `lip`.
    pub fn edge(mut self, colour: Color, width: f32, lip: f32) -> Self {
        self.appearance.edge = BorderColor::all(colour);
        self.node(|node| node.border = UiRect::all(px(width)).with_bottom(px(width + lip)))
    }

    pub fn shifted(mut self, right: f32, down: f32) -> Self {
        self.appearance.transform.translation = Val2::px(right, down);
        self
    }

    pub fn scaled(mut self, scale: f32) -> Self {
        self.appearance.transform.scale = Vec2::splat(scale);
        self
    }

    pub fn turned(mut self, degrees: f32) -> Self {
        self.appearance.transform.rotation = Rot2::degrees(degrees);
        self
    }

    /// What a click on it does.
    pub fn target(mut self, target: MouseTarget) -> Self {
        self.appearance.target = Some(target);
        self
    }

    /// A target that is one of many in a widget, and has a larger one to stand in for it.
    pub(super) fn fine_target(mut self, target: MouseTarget) -> Self {
        self.is_fine = true;
        self.target(target)
    }
}
